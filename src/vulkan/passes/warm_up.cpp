#include "vulkan/passes/warm_up.hpp"

#include "vulkan/passes/decal_pass.hpp"
#include "vulkan/passes/lights.hpp"
#include "vulkan/passes/occlusion_pass.hpp"
#include "vulkan/passes/scene_draws.hpp"

namespace stillframe::vulkan {

void warm_picture(FramePlan& plan, const View& camera, Features shading) {
    for (const Features each : shadings_like(plan, shading)) {
        warm_draws(plan, {.shading = each});
        for (const View& view : plan.frame.views()) {
            const DecalPass planned(plan, view, each);
        }
    }
    warm_draws(plan, {.solid_only = true});
    if (spares_unlit(plan, camera)) {
        warm_draws(plan, {Destination::UnlitMarks});
    }
    for (const bool is_sun : {true, false}) {
        const auto casts = [&](const FrameLight& each) {
            return each.light.casts_shadows &&
                   (each.light.kind == LightKind::Directional) == is_sun;
        };
        if (camera.style.shading == Shading::Lit &&
            std::ranges::any_of(plan.frame.lights(), casts)) {
            warm_draws(plan, {.destination = Destination::Shadow, .clamps_depth = is_sun});
        }
    }
}

void warm_frame(FramePlan& plan) {
    warm_draws(plan, {Destination::Inspection});
    OcclusionPass::warm_up(plan);
    plan.resources.pipelines.want(FrameInstances::expansion());
}

} // namespace stillframe::vulkan
