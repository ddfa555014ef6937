#include "vulkan/passes/warm_up.hpp"

#include "vulkan/passes/lighting/lights.hpp"
#include "vulkan/passes/picture/finish_pass.hpp"
#include "vulkan/passes/scene/decal_pass.hpp"
#include "vulkan/passes/scene/occlusion_pass.hpp"
#include "vulkan/passes/scene/scene_draws.hpp"
#include "vulkan/passes/scene/sky_pass.hpp"

#include <set>

namespace stillframe::vulkan {

void warm_picture(FramePlan& plan, const View& camera, const Output& output, Features shading) {
    const Features found = findings_in_scene(plan, output);
    const Features finishing = FinishPass::finishing_in_scene(plan, camera, output);
    const std::set<Features> ways{0, found, found | finishing};
    for (const Features writes : ways) {
        OcclusionPass::warm_up(plan, writes);
    }
    if (finishing != 0) {
        const SkyPass planned(plan, ViewBackground(plan, camera, output), finishing);
    }
    for (const Features each : shadings_like(plan, shading)) {
        for (const Features writes : ways) {
            warm_draws(plan, {.shading = each, .writes = writes});
        }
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
        if (is_lit(camera.style.shading) && std::ranges::any_of(plan.frame.lights(), casts)) {
            for (const bool lets_light_out : {false, true}) {
                warm_draws(plan, {.destination = Destination::Shadow,
                                  .clamps_depth = is_sun,
                                  .lets_light_out = lets_light_out});
            }
        }
    }
}

void warm_frame(FramePlan& plan) {
    plan.resources.pipelines.want(FrameInstances::expansion());
}

} // namespace stillframe::vulkan
