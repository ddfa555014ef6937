#include "extract/model/frame_check.hpp"

#include <glm/matrix.hpp>

namespace stillframe::test {
namespace {

/// Whether something that faces along its -Z is where the reference has it, and faces that way.
bool stands_at(const ShownObject& object, const glm::dvec3& position, const glm::dvec3& forward) {
    const WorldPlacement& world = object.world;
    const glm::dvec3 axis =
        world.matrix.column(2) * (object.listed->placement.transform.scale.z < 0 ? 1.0 : -1.0);
    const double length = glm::length(axis);
    return distance_between(position, world.matrix.position()) < 2 * world.tolerance &&
           distance_between(forward * length, axis) < 1e-3 * world.stretch;
}

/// A point in a large part that is near to what a camera looks at. Its corners may all be unseen.
glm::dvec3 point_towards(const ShownPart& part, const glm::dvec3& target) {
    const Matrix& matrix = part.world.matrix;
    const glm::dvec3 local = glm::inverse(matrix.linear()) * (target - matrix.position());
    return matrix.apply(glm::clamp(local, part.mesh->bounds().min, part.mesh->bounds().max));
}

} // namespace

FrameCheck::FrameCheck(const Snapshot& frame, const ObjectList& list,
                       const PreparerSettings& settings, const FrameRequest& request,
                       const LatestOcclusions& occlusions, Coverage& coverage)
    : frame_(frame), settings_(settings), request_(request), occlusions_(occlusions),
      coverage_(coverage), shown_(list, request.blend), levels_(frame.views().size()),
      checked_for_(frame.instances().size()) {
    for (const ShownObject& object : shown_.objects) {
        by_handle_[object.listed->id.bits()] = &object;
    }
}

void FrameCheck::run() {
    if (frame_.transforms().size() != frame_.instances().size()) {
        fail("there is not one transform for each instance");
    }
    std::size_t cameras = 0;
    std::size_t drawable = 0;
    for (const ShownObject& object : shown_.objects) {
        drawable += object.listed->materials.empty() ? 0 : 1;
        if (object.listed->camera && object.listed->camera->enabled) {
            check_camera(cameras++, object);
        }
    }
    check_requested_views();
    view_ = nullptr;
    if (cameras != frame_.cameras().size() ||
        (!shown_.parts.empty() && std::ranges::any_of(levels_, &std::vector<int>::empty))) {
        fail("the frame has a view that nothing asked for");
    }
    const FrameFigures& figures = frame_.figures();
    if (figures.source_objects != drawable || figures.draw_entries != entries_) {
        fail(fmt::format("the figures say {} objects and {} entries, and there are {} and {}",
                         figures.source_objects, figures.draw_entries, drawable, entries_));
    }
    check_detail();
}

void FrameCheck::check_camera(std::size_t index, const ShownObject& camera) {
    if (index >= frame_.cameras().size() || frame_.cameras()[index].camera != camera.listed->id) {
        fail(fmt::format("view {} should be that of {}", index, camera.listed->name));
    }
    const View& view = frame_.views()[index];
    view_ = &view;
    if (!stands_at(camera, eye_of(view), forward_of(view))) {
        fail(fmt::format("it faces {}, and its camera is placed by {}", text_of(forward_of(view)),
                         text_of(camera.world.matrix)));
    }
    check_view(view, {Region(view), camera.listed->camera->layers, &camera});
    for (const ShownObject& object : shown_.objects) {
        if (object.listed->light) {
            check_light(view, object);
        }
    }
}

void FrameCheck::check_light(const View& camera, const ShownObject& light) {
    view_ = &camera;
    const Light& source = *light.listed->light;
    const bool is_sun = source.kind == LightKind::Directional;
    const Sphere reach{light.world.matrix.position(), source.range};
    const std::span lights = frame_[camera.lights];
    const auto found = std::ranges::find(lights, light.listed->id, [&](const ViewLight& one) {
        return frame_.lights()[one.light].object;
    });
    if (found == lights.end()) {
        if (is_sun || Region(camera).holds(reach.center, 0.1)) {
            fail("it lacks the light " + description_of(*light.listed));
        }
        return;
    }
    const FrameLight& placed = frame_.lights()[found->light];
    if (!stands_at(light, placed.position, placed.direction)) {
        fail(fmt::format("{} shines from {} along {}, and is placed by {}",
                         description_of(*light.listed), text_of(placed.position),
                         text_of(placed.direction), text_of(light.world.matrix)));
    }
    if ((found->shadows.count > 0) != source.casts_shadows) {
        fail(fmt::format("{} has {} shadow views", light.listed->name, found->shadows.count));
    }
    double from = -Box::infinity;
    for (const View& shadow : frame_[found->shadows]) {
        Region region(is_sun ? camera : shadow);
        if (is_sun) {
            region.slice(camera, std::max(from, -1e9), shadow.cascade_end);
            region.add_casters(placed.direction);
            from = std::min(shadow.cascade_end, shadow.cascade_end * cascade_overlap);
        } else {
            region.clip_to(reach);
        }
        if (shadow.origin != camera.origin) {
            fail("a shadow view does not have its camera's origin");
        }
        if (levels_in(shadow).empty()) {
            check_view(shadow, {region, source.shadow_layers});
        }
    }
}

void FrameCheck::check_requested_views() {
    std::size_t volumes = 0;
    bool whole_scene = false;
    for (const View& view : frame_.views()) {
        if (view.kind == ViewKind::WholeScene) {
            whole_scene = true;
            check_view(view, {});
        } else if (view.kind == ViewKind::HostVolume && volumes < request_.shadow_volumes.size()) {
            const ShadowVolume& wanted = request_.shadow_volumes[volumes++];
            Region region(view);
            if (std::holds_alternative<Orthographic>(wanted.projection)) {
                region.add_casters(forward_of(view));
            }
            check_view(view, {region, wanted.layers});
        }
    }
    if (volumes != request_.shadow_volumes.size() || whole_scene != request_.whole_scene) {
        fail("the views are not those that the request asked for");
    }
}

void FrameCheck::check_view(const View& view, const Duty& duty) {
    view_ = &view;
    std::vector<int>& levels = levels_in(view);
    levels.assign(shown_.parts.size(), not_drawn);
    if (view.deferred.count > 0 && view.occlusion != OcclusionMode::Exact) {
        fail("it defers draws, and its occlusion is not exact");
    }
    for (const auto list : {&View::opaque, &View::deferred, &View::blended}) {
        check_list(view, duty, list);
    }
    for (std::size_t i = 0; i < levels.size(); ++i) {
        if (levels[i] == not_drawn) {
            check_absent(view, duty, shown_.parts[i]);
        }
    }
    part_ = nullptr;
}

void FrameCheck::check_absent(const View& view, const Duty& duty, const ShownPart& part) {
    part_ = &part;
    const ShownObject& object = shown_.objects[part.object];
    const ListedObject& listed = *object.listed;
    if (!is_eligible(view, duty, listed) || listed.settings.layers == 0) {
        return;
    }
    if (!settings_.culling || view.kind == ViewKind::WholeScene) {
        fail("it is missing from a view that culls nothing");
    }
    if (!object.pose_is_known) {
        return;
    }
    const double margin = 2 * part.world.tolerance + 0.01 * part.world.stretch +
                          1e-5 * distance_between(part.points.back(), view.origin);
    const auto check = [&](const glm::dvec3& point) {
        if (!duty.region.holds(point, margin)) {
            return true;
        }
        if (!may_be_occluded(view, duty, part)) {
            fail("it is missing, though the view needs its point " + text_of(point));
        }
        return false;
    };
    constexpr double large = 10.0;
    const bool culled = std::ranges::all_of(part.points, check) &&
                        (part.is_deformed() || part.sphere.radius < large ||
                         check(point_towards(part, eye_of(view) + forward_of(view) * large)));
    ++(culled ? coverage_.culled : coverage_.occluded);
}

/// Only on evidence that is newer than every cut, and while a test is watching for its return.
bool FrameCheck::may_be_occluded(const View& view, const Duty& duty, const ShownPart& part) const {
    const auto latest = occlusions_.find(view.camera);
    if (duty.camera == nullptr || settings_.occlusion != OcclusionMode::Latent ||
        latest == occlusions_.end() || part.material->surface().alpha == AlphaMode::Blend) {
        return false;
    }
    const auto is_older = [&](const ShownObject& object) {
        return std::max(object.world.teleported_in, object.listed->rebuilt_in) <= latest->second;
    };
    return is_older(*duty.camera) && is_older(shown_.objects[part.object]) &&
           std::ranges::any_of(frame_[view.tests], [&](const OcclusionTest& test) {
               return encloses(view, test, part);
           });
}

bool FrameCheck::is_eligible(const View& view, const Duty& duty, const ListedObject& object) {
    const ObjectSettings& settings = object.settings;
    return settings.visible && (view.kind == ViewKind::WholeScene ||
                                ((settings.layers & duty.layers) != 0 &&
                                 (view.kind == ViewKind::Camera || settings.casts_shadows)));
}

void FrameCheck::fail(const std::string& what) const {
    std::string message = what;
    if (view_ != nullptr) {
        constexpr std::array kinds{"camera", "cascade", "local shadow", "host volume",
                                   "whole scene"};
        message += fmt::format("\n  view:   {} ({}), with its eye at {} and its origin at {}",
                               view_ - frame_.views().data(), kinds.at(std::size_t(view_->kind)),
                               text_of(eye_of(*view_)), text_of(view_->origin));
    }
    if (part_ != nullptr) {
        const ShownObject& object = shown_.objects[part_->object];
        const ListedObject& listed = *object.listed;
        message += fmt::format(
            "\n  object: {}, with handle {}{}{}\n  part:   {}, with {} joints and {} weights, "
            "placed by {}",
            description_of(listed), listed.id.index,
            object.world.in_motion ? ", in motion in this step" : "",
            listed.placement.affine ? ", given a matrix" : "", part_->part, part_->palette.size(),
            part_->weights.size(), text_of(part_->world.matrix));
    }
    throw std::runtime_error(message);
}

} // namespace stillframe::test
