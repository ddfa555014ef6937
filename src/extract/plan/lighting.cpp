#include "extract/plan/lighting.hpp"

#include "base/finite.hpp"
#include "extract/plan/shadows.hpp"
#include "resource/models/rig.hpp"

namespace stillframe {
namespace {

/// How far some lights may lie from their object's pivot, in its space, and how far they shine.
struct LightReach {
    double offset = 0.0;
    double range = 0.0;

    void add(const Light& light, const Mount& mount = {}) {
        const bool is_endless = light.kind == LightKind::Directional || mount.joint != no_index;
        offset = std::max(offset, glm::length(mount.offset.position));
        range = std::max<double>(range, is_endless ? Box::infinity : light.range);
    }
};

} // namespace

void Lighting::gather(const FrameWork& work, const Plan& plan, const SceneObjects& scene,
                      const Components<Light>& lights,
                      const Components<std::vector<Light>>& lit_models, Spaces& spaces) {
    const auto may_show = [&](ObjectId object, const LightReach& reach) {
        const std::optional<Sphere> bounds = spaces.riding_bounds(object.index, reach.offset);
        return !bounds || plan.may_show(work, {bounds->center, bounds->radius + reach.range});
    };
    candidates_.clear();
    for (const auto& [object, light] : lights.entries()) {
        LightReach reach;
        reach.add(light);
        if (const ConstSlot slot = scene.objects.slot(object.index);
            slot.is(&Page::visible) && may_show(object, reach)) {
            add_candidate(object, slot.record(), light, spaces.viewpoint_of(object.index));
        }
    }
    for (const auto& [object, driven] : lit_models.entries()) {
        const ConstSlot slot = scene.objects.slot(object.index);
        const std::uint32_t shape = slot.record().shape;
        if (!slot.is(&Page::visible) || shape == no_index || !scene.shapes[shape].has_lights) {
            continue;
        }
        LightReach reach;
        const std::span own = scene.shapes[shape].model()->desc().lights;
        for (std::size_t i = 0; i < own.size(); ++i) {
            reach.add(driven.empty() ? own[i].light : driven[i], own[i].mount);
        }
        if (may_show(object, reach)) {
            gather_model(scene, object, driven, spaces.of_object(object.index));
        }
    }
}

void Lighting::gather_model(const SceneObjects& scene, ObjectId object,
                            std::span<const Light> driven, const Space& space) {
    const Record& record = scene.objects.slot(object.index).record();
    const Model& model = *scene.shapes[record.shape].model();
    const auto rides = [](const ModelLight& light) { return light.mount.joint != no_index; };
    const Matrix3x4* mount = nullptr;
    if (const auto riding = std::ranges::count_if(model.desc().lights, rides); riding > 0) {
        matrices_.resize(model.rig().palette_size + model.rig().mount_count);
        weights_.resize(model.desc().morph_weights.size());
        const PoseJob job{scene.pose_of(record), matrices_.data(), weights_.data(),
                          matrices_.data() + model.rig().palette_size};
        evaluator_.reserve(model);
        evaluator_.evaluate(&model, {&job, 1}, scene.blend);
        mount = matrices_.end() - riding;
    }
    for (const ModelLight& light : model.desc().lights) {
        const Affine offset = rides(light) ? mount++->affine() : light.mount.offset;
        Light shining = driven.empty() ? light.light : driven[&light - model.desc().lights.data()];
        // One that a clip has put out would still cost its shadows.
        if (!driven.empty() && shining.intensity == 0.0F) {
            continue;
        }
        shining.intensity = std::min(shining.intensity * model.desc().light_scale,
                                     std::numeric_limits<float>::max());
        add_candidate(
            object, record, shining,
            {space.apply(offset.position), facing_of(glm::mat3(space.to_world) * offset.linear)});
    }
}

void Lighting::select(const FrameWork& work, Plan& plan) {
    if (work.request.whole_scene) {
        for (Candidate& candidate : candidates_) {
            candidate.retained = work.frame.lights.count();
            work.frame.lights.push_back(candidate.light);
        }
    }
    // Cameras with one origin can share a lamp's shadow, so they are taken together.
    cameras_by_origin_.clear();
    for (std::uint32_t camera = 0; camera < plan.cameras.count(); ++camera) {
        cameras_by_origin_.push_back({plan.views[camera].origin, camera});
    }
    std::ranges::sort(cameras_by_origin_);
    for (const auto& [origin, camera] : cameras_by_origin_) {
        light_camera(work, plan, camera);
    }
}

void Lighting::add_candidate(ObjectId object, const Record& record, const Light& light,
                             const Viewpoint& place) {
    FrameLight placed{.object = object, .light = light, .position = place.position};
    // A light that is scaled to nothing still shines, and keeps the default direction.
    if (const glm::vec3 direction = place.forward(); is_finite(direction)) {
        placed.direction = direction;
    }
    if (is_finite(placed.position)) {
        candidates_.push_back({.light = placed, .layers = record.layers});
    }
}

void Lighting::light_camera(const FrameWork& work, Plan& plan, std::uint32_t camera) {
    FrameStorage& frame = work.frame;
    const Shading shading = frame.views[camera].style.shading;
    bool has_shadows = false;
    const std::uint32_t first = frame.view_lights.count();
    for (Candidate& candidate : candidates_) {
        const FrameLight& placed = candidate.light;
        const bool directional = placed.light.kind == LightKind::Directional;
        if ((candidate.layers & frame.views[camera].layers) == 0 ||
            (!directional &&
             !plan.views[camera].volume.may_touch({placed.position, placed.light.range}))) {
            continue;
        }
        if (candidate.retained == no_index) {
            candidate.retained = frame.lights.count();
            frame.lights.push_back(placed);
        }
        Slice<View> shadows;
        if (placed.light.casts_shadows &&
            (shading == Shading::Lit ||
             (shading == Shading::LitPerVertex && directional && !has_shadows))) {
            has_shadows = true;
            if (const std::uint32_t origin = plan.views[camera].origin;
                !directional && std::exchange(candidate.shadow_origin, origin) != origin) {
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
