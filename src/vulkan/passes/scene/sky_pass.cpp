#include "vulkan/passes/scene/sky_pass.hpp"

#include <screen.vert.hpp>
#include <sky.frag.hpp>

#include <cmath>

namespace stillframe::vulkan {
namespace {

float srgb_of(float linear) {
    const float c = std::clamp(linear, 0.0F, 1.0F);
    return c < 0.0031308F ? 12.92F * c : 1.055F * std::pow(c, 1.0F / 2.4F) - 0.055F;
}

} // namespace

SkyPass::SkyPass(FramePlan& plan, const ViewBackground& background, Features finishing)
    : sky_(background.sky) {
    const glm::vec4& color = background.color;
    clear_value_.color.float32 =
        std::array{srgb_of(color.r), srgb_of(color.g), srgb_of(color.b), color.a};
    if ((background.features & feature::sky_behind) != 0) {
        pipeline_ = plan.pipeline({shaders::screen_vert.words, shaders::sky_frag.words,
                                   background.features | (finishing & ~feature::all_findings)});
    }
}

void SkyPass::record(Recorder& recorder) const {
    if (draws()) {
        // Its triangle lies as far away as can be, so the depth test keeps it behind all else.
        recorder.bind_inputs(std::array{sky_, sky_, sky_});
        recorder.bind({.pipeline = pipeline_, .writes_depth = false});
        recorder.commands().draw(3, 1, 0, 0);
    }
}

} // namespace stillframe::vulkan
