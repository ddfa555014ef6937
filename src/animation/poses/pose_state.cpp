#include "animation/poses/pose_state.hpp"

#include "animation/poses/blend_kernels.hpp"
#include "base/fail.hpp"
#include "resource/models/rig.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stillframe {

PoseState::PoseState(const PoseSubject& subject)
    : bounds_(subject.model != nullptr ? subject.bounds->at_rest(*subject.model)
                                       : subject.mesh->sphere()) {}

std::uint32_t PoseState::palette_size(const PoseSubject& subject) const {
    if (subject.model != nullptr) {
        return subject.model->rig().palette_size;
    }
    return host_ ? static_cast<std::uint32_t>(host_->matrices.latest().size()) : 0;
}

std::uint32_t PoseState::weight_count(const PoseSubject& subject) const {
    if (subject.model != nullptr) {
        return static_cast<std::uint32_t>(subject.model->desc().morph_weights.size());
    }
    return host_ ? static_cast<std::uint32_t>(host_->weights.latest().size()) : 0;
}

HostPose& PoseState::host() {
    if (!host_) {
        host_ = std::make_unique<HostPose>();
    }
    return *host_;
}

void PoseState::change_source(PoseSource source) {
    if (std::exchange(source_, source) != source) {
        clips_.clear();
        if (host_) {
            host_->matrices.clear();
        }
    }
}

bool PoseState::set_bounds(const Sphere& bounds) {
    return std::exchange(bounds_, bounds) != bounds;
}

// For bounds that differ in every frame. New ones void what is known of the object's visibility, so
// the old are kept while they hold the new and are not much too large.
bool PoseState::set_bounds_with_slack(const Sphere& needed) {
    const bool holds =
        glm::distance(bounds_.center, needed.center) + needed.radius <= bounds_.radius;
    return (!holds || bounds_.radius > 2.0 * needed.radius) &&
           set_bounds({needed.center, needed.radius * 1.2});
}

PoseChange PoseState::fit_to_clips(const PoseSubject& subject) {
    const Sphere bounds = subject.bounds->of_clips(*subject.model, clips_.repertoire(),
                                                   host_ ? host_->weight_range : std::nullopt);
    return set_bounds(bounds) ? PoseChange::Bounds : PoseChange::JointReach;
}

JointReach PoseState::reach_of(const PoseSubject& subject, std::uint32_t joint) const {
    if (source_ == PoseSource::HostJoints) {
        return host_->reach_of_joint(*subject.model, joint);
    }
    if (source_ == PoseSource::HostPalette) {
        return host_->reach_in_palette(*subject.model, joint);
    }
    return subject.bounds->reach_of(*subject.model, clips_.repertoire(), joint);
}

bool PoseState::set_morph_weights(const PoseSubject& subject, std::span<const float> weights,
                                  std::uint32_t step) {
    if (weights.empty() && !has_host_weights()) {
        return false;
    }
    HostPose& host = this->host();
    host.weights.reserve(weights.size(), step);
    std::optional<Interval> range;
    if (weights.empty()) {
        host.weights.clear();
    } else {
        const auto [least, most] = std::ranges::minmax(weights);
        range = host.weight_range.value_or(Interval{0.0F, 1.0F});
        range->add({least, most});
        host.weights.set(weights, step);
    }
    if (std::exchange(host.weight_range, range) == range) {
        return false;
    }

    // The model's bounds were worked out when this state was made, so none of this allocates.
    const Model* model = subject.model;
    if (!host.joint_spheres.empty()) {
        std::ranges::copy(subject.bounds->joint_spheres(*model, range), host.joint_spheres.begin());
    }
    if (source_ == PoseSource::HostPalette) {
        return set_bounds_with_slack(host.bounds_of_palette(model, subject.mesh));
    }
    if (source_ == PoseSource::HostJoints) {
        host.latest_sphere = pose_sphere(host.joint_spheres, host.matrices.latest());
        host.sphere_before = pose_sphere(host.joint_spheres, host.matrices.before());
        return set_bounds_with_slack(host.bounds_of_joints(*model));
    }
    return set_bounds(model != nullptr
                          ? subject.bounds->of_clips(*model, clips_.repertoire(), range)
                          : morphed_sphere(*subject.mesh, range.value_or(Interval{})));
}

bool PoseState::set_pose(const PoseSubject& subject, std::span<const Matrix3x4> joints,
                         std::uint32_t step) {
    HostPose& host = this->host();
    host.reserve_matrices(joints.size(), step);
    if (host.joint_spheres.empty()) {
        const std::span spheres = subject.bounds->joint_spheres(*subject.model, host.weight_range);
        host.joint_spheres.assign(spheres.begin(), spheres.end());
    }
    change_source(PoseSource::HostJoints);
    host.set_matrices(joints, pose_sphere(host.joint_spheres, joints), step);
    return set_bounds_with_slack(host.bounds_of_joints(*subject.model));
}

bool PoseState::set_palette(const PoseSubject& subject, std::span<const Matrix3x4> palette,
                            const Box& bounds, std::uint32_t step) {
    HostPose& host = this->host();
    host.reserve_matrices(palette.size(), step);
    change_source(PoseSource::HostPalette);
    host.set_matrices(palette, Sphere::around(bounds), step);
    return set_bounds_with_slack(host.bounds_of_palette(subject.model, subject.mesh));
}

Result<> PoseState::check_fits(const Mesh& replacement) const {
    const std::string& name = replacement.desc().name;
    const std::size_t targets = replacement.morph_bounds().size();
    if (has_host_weights() && host_->weights.latest().size() != targets) {
        return fail(ErrorCode::OutOfRange,
                    "it was given {} morph weights, and mesh {} has {} targets: clear them first",
                    host_->weights.latest().size(), in_quotes(name), targets);
    }
    const std::size_t read = replacement.joint_bounds().size();
    if (source_ == PoseSource::HostPalette &&
        (read == 0 || read > host_->matrices.latest().size())) {
        return fail(ErrorCode::OutOfRange,
                    "it was given a palette of {} matrices, and mesh {} reads {}",
                    host_->matrices.latest().size(), in_quotes(name), read);
    }
    return {};
}

void PoseState::refit(const Mesh& replacement) noexcept {
    const Sphere morphed =
        morphed_sphere(replacement, host_ ? host_->weight_range.value_or(Interval{}) : Interval{});
    if (source_ != PoseSource::HostPalette) {
        bounds_ = morphed;
        return;
    }
    // The host's bounds were for the old mesh. These hold any mix of the palette on the new.
    const auto skinned_by = [&](std::span<const Matrix3x4> palette) {
        Sphere sphere;
        for (const Matrix3x4& entry : palette) {
            sphere.add(morphed.transformed(entry.affine()));
        }
        return sphere;
    };
    host_->latest_sphere = skinned_by(host_->matrices.latest());
    host_->sphere_before = skinned_by(host_->matrices.before());
    bounds_ = host_->bounds_of_palette(nullptr, &replacement);
}

std::span<const Matrix3x4> PoseState::joints_at(const Model& model, StepBlend blend,
                                                Matrix3x4* room) const {
    const SteppedArray<Matrix3x4>& matrices = host_->matrices;
    if (!is_blended(matrices.step(), blend) || matrices.before().empty()) {
        return matrices.latest();
    }
    blend_joints({matrices.before().data(), matrices.latest().data(), host_->turns.data()},
                 model.rig().parents, blend.share, room);
    return {room, matrices.latest().size()};
}

void PoseState::write_palette(StepBlend blend, std::size_t first,
                              std::span<Matrix3x4> entries) const {
    const SteppedArray<Matrix3x4>& matrices = host_->matrices;
    const std::span latest = matrices.latest().subspan(first, entries.size());
    if (is_blended(matrices.step(), blend) && !matrices.before().empty()) {
        blend_palette({&matrices.before()[first], latest.data(), &host_->turns[first]}, blend.share,
                      entries);
    } else {
        std::ranges::copy(latest, entries.begin());
    }
}

void PoseState::write_host_weights(StepBlend blend, float* weights) const {
    const std::span latest = host_->weights.latest();
    const std::span before = host_->weights.before();
    const bool blended = is_blended(host_->weights.step(), blend) && !before.empty();
    for (std::size_t i = 0; i < latest.size(); ++i) {
        weights[i] = blended ? std::lerp(before[i], latest[i], blend.share) : latest[i];
    }
}

} // namespace stillframe
