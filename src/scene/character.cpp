#include "scene/character.hpp"

#include <cmath>

namespace stillframe {
namespace {

Playback playback_between(const Model& model, const Playback& from, Playback to, float share) {
    if (to.clip == no_index) {
        return to;
    }
    double elapsed = to.time - from.time;
    // A host may wrap a looping clip's time itself. That is a small step on, not a long one back.
    if (const double duration = model.desc().clips[to.clip]->duration();
        to.ending == Ending::Loop && duration > 0.0 && elapsed < 0.0) {
        elapsed = std::remainder(elapsed, duration);
    }
    to.time -= elapsed * (1.0 - share);
    return to;
}

} // namespace

Animation Character::shown(const Model& model, std::uint32_t current_step, float blend) const {
    if (step != current_step || step == cut_step || blend >= 1.0F) {
        return animation;
    }
    // Only a clip that was playing in both steps has a time in between.
    Animation between = animation;
    for (Playback* now : {&between.playing, &between.fading_in}) {
        const bool was_fading_in =
            now->clip == before_step.fading_in.clip &&
            (now == &between.fading_in || now->clip != before_step.playing.clip);
        const Playback& before = was_fading_in ? before_step.fading_in : before_step.playing;
        if (before.clip == now->clip) {
            *now = playback_between(model, before, *now, blend);
        }
    }
    if (before_step.playing.clip == animation.playing.clip &&
        before_step.fading_in.clip == animation.fading_in.clip &&
        ClipPair::of(before_step) == ClipPair::of(animation)) {
        between.fade = std::lerp(before_step.fade, animation.fade, blend);
    }
    return between;
}

bool Character::refit(const Mesh& mesh) {
    if (!host_weights.empty() && host_weights.size() != mesh.morph_bounds().size()) {
        return false;
    }
    const Sphere morphed = morphed_sphere(mesh, weight_range.value_or(Interval{}));
    if (source != PoseSource::HostPalette) {
        bounds = morphed;
        return true;
    }
    // The host's bounds were for the old mesh. These hold any blend of the palette on the new.
    bounds = {};
    for (const Matrix3x4& joint : host_matrices) {
        bounds.add(morphed.transformed(joint.affine()));
    }
    return !mesh.joint_bounds().empty() && mesh.joint_bounds().size() <= host_matrices.size();
}

} // namespace stillframe
