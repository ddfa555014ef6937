#include "extract/model/frame_check.hpp"

namespace stillframe::test {
namespace {

/// How many pixels a metre covers at that distance.
double pixels_per_metre(const View& camera, double distance) {
    const double at_one_metre = 0.5 * camera.projection[1][1] * camera.size.height;
    return camera.projection[2][3] == 0.0F ? at_one_metre : at_one_metre / std::max(distance, 1e-6);
}

int level_for(const Mesh& mesh, double pixels) {
    return int(std::ranges::count_if(mesh.desc().coarser, [&](const DetailLevel& level) {
        return pixels < level.below_pixels;
    }));
}

} // namespace

void FrameCheck::check_detail() {
    for (std::size_t i = 0; i < shown_.parts.size(); ++i) {
        part_ = &shown_.parts[i];
        int first_level = not_drawn;
        for (std::size_t index = 0; !part_->mesh->desc().coarser.empty() && index < levels_.size();
             ++index) {
            const int level = levels_[index][i];
            if (level == not_drawn) {
                continue;
            }
            view_ = &frame_.views()[index];
            first_level = first_level == not_drawn ? level : first_level;
            int wanted = settings_.detail == DetailPolicy::Off ? 0 : first_level;
            if (settings_.detail == DetailPolicy::PerView) {
                wanted = view_->kind == ViewKind::Cascade
                             ? levels_in(*frame_.find_view(view_->camera))[i]
                             : not_drawn;
            }
            if (wanted != not_drawn && level != wanted) {
                fail(fmt::format("it is at level {}, and the policy wants {}", level, wanted));
            }
            if (view_->kind == ViewKind::Camera && settings_.detail != DetailPolicy::Off) {
                check_level(*view_, *part_, level);
            }
            coverage_.coarser += level > 0 ? 1 : 0;
        }
    }
}

/// A size may be measured at a part's centre or at its object's near side, and hysteresis may hold
/// it back, so a range of levels is right. Too coarse is judged closely, and too fine loosely.
void FrameCheck::check_level(const View& view, const ShownPart& part, int level) {
    const ShownObject& object = shown_.objects[part.object];
    if (part.is_deformed() || !object.pose_is_known) {
        return;
    }
    const double size = 2.0 * part.sphere.radius * object.listed->settings.detail_bias;
    const double hysteresis = 1.02 + settings_.detail_hysteresis;
    const double far_side = distance_between(part.sphere.center, eye_of(view)) + part.sphere.radius;
    const double least = size * pixels_per_metre(view, far_side) / hysteresis;
    if (level > level_for(*part.mesh, least)) {
        fail(fmt::format("it is at level {}, and at least {} pixels across", level, least));
    }

    const Sphere& bounds = object.rigid_bounds;
    if (bounds.empty() || object.world.in_motion) {
        return;
    }
    double most = 0.0;
    for (const View& camera : frame_.cameras()) {
        if (&camera == &view || settings_.detail == DetailPolicy::FinestOfAll) {
            const double near_side = distance_between(bounds.center, eye_of(camera)) -
                                     3 * bounds.radius - 3e-6 * glm::length(bounds.center);
            most = std::max(most, 2.5 * size * pixels_per_metre(camera, near_side) * hysteresis);
        }
    }
    if (level < level_for(*part.mesh, most)) {
        fail(fmt::format("it is at level {}, and at most {} pixels across", level, most));
    }
}

} // namespace stillframe::test
