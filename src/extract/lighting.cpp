#include "extract/lighting.hpp"

#include "base/finite.hpp"
#include "extract/posing.hpp"
#include "extract/shadows.hpp"

namespace stillframe {

void Lighting::select(const FrameWork& work, Plan& plan) {
    gather(work);
    if (work.request.whole_scene) {
        for (Candidate& candidate : candidates_) {
            candidate.retained = work.frame.lights.count();
            work.frame.lights.push_back(candidate.light);
        }
    }
    // Cameras with one origin can share a lamp's shadow, so they are taken together.
    for (std::uint32_t origin = 0; origin < plan.origins.count(); ++origin) {
        for (Candidate& candidate : candidates_) {
            candidate.local_shadow = {};
        }
        for (std::uint32_t camera = 0; camera < plan.cameras.count(); ++camera) {
            if (plan.views[camera].origin == origin) {
                light_camera(work, plan, camera);
            }
        }
    }
}

void Lighting::gather(const FrameWork& work) {
    const World& world = work.world;
    candidates_.clear();
    for (const auto& [object, light] : world.lights.entries()) {
        if (const Seat seat = world.objects.seat(object.index); seat.has(Trait::Visible)) {
            add_candidate(object, light, {seat.placement().position(), world.facing(object.index)});
        }
    }
    for (const auto& entry : world.lit_models.entries()) {
        const Seat seat = world.objects.seat(entry.object.index);
        if (!seat.has(Trait::Visible)) {
            continue;
        }
        const Model& model = *world.catalog.shape(seat.record().shape).model;
        const auto rides = [](const ModelLight& light) { return light.mount.joint != no_index; };
        if (std::ranges::any_of(model.desc().lights, rides)) {
            evaluator_.pose(work, &model, {character_of(world, seat.record())});
        }
        std::size_t next =
            model.rig().mount_count - std::ranges::count_if(model.desc().lights, rides);
        for (const ModelLight& light : model.desc().lights) {
            const Affine placed = seat.placement().affine() * evaluator_.place(light.mount, next);
            add_candidate(entry.object, light.light, {placed.position, facing_of(placed.linear)});
        }
    }
}

void Lighting::add_candidate(ObjectId object, const Light& light, const Viewpoint& place) {
    FrameLight placed{.object = object, .light = light, .position = place.position};
    // A light that is scaled to nothing still shines, and keeps the default direction.
    if (const glm::vec3 direction = place.forward(); is_finite(direction)) {
        placed.direction = direction;
    }
    if (is_finite(placed.position)) {
        candidates_.push_back({.light = placed});
    }
}

void Lighting::light_camera(const FrameWork& work, Plan& plan, std::uint32_t camera) {
    FrameStorage& frame = work.frame;
    const bool lit = frame.views[camera].style.shading == Shading::Lit;
    const std::uint32_t first = frame.view_lights.count();
    for (Candidate& candidate : candidates_) {
        const FrameLight& placed = candidate.light;
        const bool directional = placed.light.kind == LightKind::Directional;
        if (!directional &&
            !plan.views[camera].volume.may_touch({placed.position, placed.light.range})) {
            continue;
        }
        if (candidate.retained == no_index) {
            candidate.retained = frame.lights.count();
            frame.lights.push_back(placed);
        }
        Slice<View> shadows;
        if (lit && placed.light.casts_shadows) {
            if (!directional && candidate.local_shadow.count == 0) {
                candidate.local_shadow = plan_local_shadow(work, plan, camera, placed);
            }
            shadows =
                directional ? plan_cascades(work, plan, camera, placed) : candidate.local_shadow;
        }
        frame.view_lights.push_back({candidate.retained, shadows});
    }
    frame.views[camera].lights = {first, frame.view_lights.count() - first};
}

} // namespace stillframe
