#pragma once

#include "vulkan/frame/recorder.hpp"
#include "vulkan/passes/lighting/lights.hpp"

namespace stillframe::vulkan {

/// What a camera has behind its scene, as the shaders that include background.glsl take it.
struct ViewBackground {
    struct Constants {
        glm::vec4 color;
        vk::Offset2D offset;
    };

    ViewBackground(FramePlan& plan, const View& view, const Output& output) : sky(plan.white()) {
        const Background kind = output.over ? Background::Transparent : view.style.background;
        if (kind == Background::Sky) {
            features = feature::sky_behind | sky_features(plan) | view_facts(plan, view);
            sky = plan.sky_image();
        } else if (kind == Background::Color) {
            color = {view.style.background_color, 1.0F};
        }
    }

    Features features = 0;
    glm::vec4 color{0.0F};
    Descriptor sky; ///< The third input.
};

} // namespace stillframe::vulkan
