#include "extract/plan/plan.hpp"

#include "resource/models/description_checks.hpp"
#include "scene/edits/checks.hpp"

namespace stillframe {

Result<> Plan::freeze_cameras(const FrameWork& work, const Components<Camera>& lenses,
                              const ObjectStore& objects, Spaces& spaces) {
    clear_all(cameras, views, origins);
    for (const auto& [object, camera] : lenses.entries()) {
        if (!camera.enabled) {
            continue;
        }
        const auto [page, lane] = objects.slot(object.index);
        const PlannedCamera frozen{.id = {object},
                                   .revision = page.revisions[lane],
                                   .viewpoint = spaces.viewpoint_of(object.index),
                                   .lens = {camera.projection, camera.size},
                                   .cascades = camera.cascades,
                                   .last_view = cameras.count()};
        if (!is_finite(Affine(frozen.viewpoint.facing, frozen.viewpoint.position))) {
            return fail(ErrorCode::DegenerateCamera,
                        "camera {} faces no way: a matrix or a scale of zero flattens it",
                        object.index);
        }
        // A camera for close-ups needs finer floats, and so a nearer origin.
        const double finest_metres =
            (frozen.lens.is_perspective() ? frozen.lens.near_depth() : 1.0) /
            frozen.lens.pixels_per_metre();
        const double sharing_distance = std::min(max_sharing_distance, finest_metres * 0x1p21);
        add_view(work,
                 {.volume = Volume::seen_through(frozen.lens, frozen.viewpoint),
                  .origin = origin_near(frozen.viewpoint.position, sharing_distance),
                  .camera = cameras.count()},
                 {.size = camera.size,
                  .layers = camera.layers,
                  .intrinsics = frozen.lens.intrinsics(),
                  .continuity = page.records[lane].continuity,
                  .style = camera.style},
                 frozen.viewpoint, frozen.lens)
            .camera = frozen.id;
        cameras.push_back(frozen);
    }
    work.frame.camera_count = cameras.count();
    return {};
}

bool Plan::may_show(const FrameWork& work, const Sphere& reach) const {
    return work.request.whole_scene || !std::isfinite(reach.radius) ||
           std::ranges::any_of(
               std::span(views).first(cameras.size()),
               [&](const PlannedView& view) { return view.volume.may_touch(reach); });
}

Result<> Plan::add_requested_views(const FrameWork& work) {
    const std::uint32_t first_camera = cameras.empty() ? no_index : 0;
    for (const ShadowVolume& wanted : work.request.shadow_volumes) {
        const Result<> checked = check_placement(wanted.transform).and_then([&] {
            return check_projection(wanted.projection, wanted.size);
        });
        if (!checked) {
            return fail_in(checked.error(), "shadow volume {}",
                           &wanted - work.request.shadow_volumes.data());
        }
        const auto* camera = std::ranges::find(cameras, wanted.camera, &PlannedCamera::id);
        if (wanted.camera && camera == cameras.end()) {
            return fail(ErrorCode::StaleHandle,
                        "a shadow volume names camera {}, which is gone or not enabled",
                        wanted.camera.index);
        }
        const Viewpoint viewpoint{wanted.transform.position,
                                  facing_of(Placement(wanted.transform).unscaled_basis())};
        const Lens lens(wanted.projection, wanted.size);
        const auto near_plane =
            lens.is_perspective() ? Volume::NearPlane::Kept : Volume::NearPlane::Dropped;
        add_shadow(
            work, {.kind = ViewKind::HostVolume,
                   .camera = wanted.camera ? std::uint32_t(camera - cameras.begin()) : first_camera,
                   .viewpoint = viewpoint,
                   .lens = lens,
                   .size = wanted.size,
                   .layers = wanted.layers,
                   .casters = Volume::seen_through(lens, viewpoint, near_plane)});
    }
    if (work.request.whole_scene) {
        const Viewpoint anywhere = cameras.empty() ? Viewpoint{} : cameras[0].viewpoint;
        add_view(work,
                 {.origin = cameras.empty() ? origin_near(anywhere.position) : views[0].origin,
                  .camera = first_camera},
                 {.kind = ViewKind::WholeScene}, anywhere, {});
    }
    return {};
}

View& Plan::add_shadow(const FrameWork& work, const Shadow& shadow) {
    const bool served = shadow.camera != no_index;
    return add_view(
        work,
        {.volume = shadow.casters,
         .lamp = shadow.lamp,
         .origin = served ? views[shadow.camera].origin : origin_near(shadow.viewpoint.position),
         .camera = shadow.camera},
        {.kind = shadow.kind,
         .camera = served ? cameras[shadow.camera].id : CameraId{},
         .size = shadow.size,
         .layers = shadow.layers},
        shadow.viewpoint, shadow.lens);
}

std::uint32_t Plan::origin_near(const glm::dvec3& position, double within) {
    // Sharing only saves copies, so it is not worth a search of thousands.
    constexpr std::uint32_t most_tried = 32;
    for (std::uint32_t i = origins.count() - std::min(origins.count(), most_tried);
         i < origins.count(); ++i) {
        if (glm::distance(origins[i], position) <= within) {
            return i;
        }
    }
    origins.push_back(position);
    return origins.count() - 1;
}

View& Plan::add_view(const FrameWork& work, PlannedView planned, View view,
                     const Viewpoint& viewpoint, const Lens& lens) {
    if (!work.settings.culling) {
        planned.volume = {};
    }
    view.origin = origins[planned.origin];
    const glm::dvec3 eye = viewpoint.position - view.origin;
    glm::dmat4 to_view{glm::transpose(viewpoint.facing)};
    to_view[3] = {-(eye * viewpoint.facing), 1.0};
    view.position = viewpoint.position;
    view.eye = eye;
    view.view = to_view;
    view.projection = lens.matrix_for(work.settings.clip_space);
    if (planned.camera < cameras.count()) {
        views[std::exchange(cameras[planned.camera].last_view, views.count())].next = views.count();
    }
    views.push_back(planned);
    return work.frame.views.push_back(view);
}

} // namespace stillframe
