#include "vulkan/frame/view_block.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace stillframe::vulkan {

glm::dmat4 clip_from_eye(const View& view, const View& eye_of) {
    const glm::dvec3 eye = eye_of.position - view.position;
    return glm::scale(glm::dmat4(1.0), {1, -1, 1}) * glm::dmat4(view.projection) *
           glm::translate(glm::dmat4(glm::mat4(glm::mat3(view.view))), eye);
}

bool mirrors(const View& view) {
    const glm::mat4& p = view.projection;
    return p[0][0] * p[1][1] < p[1][0] * p[0][1];
}

ViewBlock view_block(const View& view, const Snapshot& frame) {
    const Sky& sky = frame.sky();
    const glm::dmat4 to_clip = clip_from_eye(view, view);
    const PictureStyle& style = view.style;
    const float exposure = style.post.exposure;
    const float brightness = exposure * sky.intensity;
    const double seconds = std::floor(frame.time());
    return {
        .to_clip = to_clip,
        .from_clip = glm::inverse(to_clip),
        .orthographic = view.projection[2][3] == 0.0F ? 1.0F : 0.0F,
        .forward = -glm::row(view.view, 2),
        .exposure = exposure,
        .zenith = sky.zenith * brightness,
        .log2_clarity = std::log1p(-std::min(sky.haze, 0.999'999F)) / std::log(2.0F),
        .horizon = sky.horizon * brightness,
        .saturation = style.post.saturation,
        .ground = sky.ground * brightness,
        .vignette = style.post.vignette,
        .eye = view.position,
        .time = static_cast<float>(frame.time()),
        .right = glm::row(view.view, 0),
        .up = glm::row(view.view, 1),
        .environment_scale = sky.environment ? sky.environment->scale() * brightness : 0.0F,
        .to_sky = glm::mat3x4(glm::transpose(glm::mat3_cast(glm::normalize(sky.rotation)))),
        .pixel_size = 1.0F / glm::vec2(view.size.width, view.size.height),
        .whole_seconds =
            static_cast<std::uint32_t>(static_cast<std::int64_t>(std::fmod(seconds, 0x1p32))),
        .part_second = static_cast<float>(frame.time() - seconds),
    };
}

} // namespace stillframe::vulkan
