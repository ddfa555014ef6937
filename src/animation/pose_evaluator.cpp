#include "animation/pose_evaluator.hpp"

#include "base/fail.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace stillframe {
namespace {

float time_in_clip(const Playback& playback, double duration) {
    if (playback.time >= 0.0 && playback.time < duration) {
        return static_cast<float>(playback.time);
    }
    if (playback.ending == Ending::Clamp || duration <= 0.0) {
        return static_cast<float>(std::clamp(playback.time, 0.0, duration));
    }
    return static_cast<float>(playback.time - std::floor(playback.time / duration) * duration);
}

KeySpan find_keys(const detail::Track& track, float time) {
    const std::span times = track.times;
    const auto last = static_cast<std::uint32_t>(times.size() - 1);
    if (time >= times[last]) {
        return {last, last};
    }
    if (time < times[0]) {
        return {};
    }
    // Exporters mostly space their keys evenly, and then this guess spares the search.
    const double keys_per_second = last / (double{times[last]} - times[0]);
    auto key =
        std::min(static_cast<std::uint32_t>((double{time} - times[0]) * keys_per_second), last - 1);
    if (time < times[key] || time >= times[key + 1]) {
        key = static_cast<std::uint32_t>(std::ranges::upper_bound(times, time) - times.begin() - 1);
    }
    if (track.interpolation == Interpolation::Step) {
        return {key, key};
    }
    return {key, key + 1, (time - times[key]) / (times[key + 1] - times[key])};
}

} // namespace

void PoseEvaluator::reserve(const Model& model) {
    const detail::Rig& rig = model.rig();
    if (pose_.size() < rig.rest.size()) {
        fading_pose_.resize(rig.rest.size());
        scattered_.resize(rig.rest.size());
        pose_.resize(rig.rest.size());
    }
    if (joints_.size() < rig.stride) {
        host_joints_.resize(rig.stride);
        rows_.resize(3 * rig.stride);
        joints_.resize(rig.stride);
    }
}

void PoseEvaluator::evaluate(const Model& model, const Animation& animation) {
    reserve(model);
    const detail::Rig& rig = model.rig();
    sample(model, animation.fade < 1.0F ? animation.playing : animation.fading_in, pose_.data());
    if (animation.fade > 0.0F && animation.fade < 1.0F) {
        sample(model, animation.fading_in, fading_pose_.data());
        blend_poses(rig, pose_.data(), fading_pose_.data(), animation.fade);
    }
    compose_joints(rig, pose_.data(), rows_.data(), joints_.data());
    morph_weights_ = {&pose_[rig.start_of(Property::MorphWeights)],
                      model.desc().morph_weights.size()};
}

void PoseEvaluator::evaluate(const Model* model, std::span<const PoseJob> jobs, StepBlend blend) {
    for (const PoseJob& job : jobs) {
        const PoseSource source = job.state != nullptr ? job.state->source() : PoseSource::Rest;
        if (source == PoseSource::HostPalette && job.palette != nullptr) {
            job.state->write_palette(blend, 0, {job.palette, job.state->palette_size({model})});
        }
        if (model != nullptr) {
            const detail::Rig& rig = model->rig();
            morph_weights_ = model->desc().morph_weights;
            if (source == PoseSource::HostJoints) {
                reserve(*model);
                job.state->write_joints(*model, blend, host_joints_.data());
                for (std::size_t i = 0; i < rig.parents.size(); ++i) {
                    joints_[i].matrix = host_joints_[i];
                }
            } else if (source != PoseSource::HostPalette) {
                evaluate(*model,
                         job.state != nullptr ? job.state->animation_at(blend) : Animation{});
            }
            if (source != PoseSource::HostPalette && job.palette != nullptr) {
                for (std::size_t skin = 0; skin < rig.skin_starts.size(); ++skin) {
                    write_palette(model->desc().skins[skin], job.palette + rig.skin_starts[skin]);
                }
            }
            for (std::size_t i = 0; job.mounts != nullptr && i < rig.mounts.size(); ++i) {
                const detail::JointMount& mount = rig.mounts[i];
                Matrix3x4 carrier;
                if (source == PoseSource::HostPalette) {
                    job.state->write_palette(blend, mount.palette_entry, {&carrier, 1});
                    job.mounts[i] = Matrix3x4::from(carrier.affine() * mount.from_palette.affine());
                } else {
                    job.mounts[i] =
                        Matrix3x4::from(joint(mount.joint).affine() * mount.offset.affine());
                }
            }
            if (job.weights != nullptr) {
                std::ranges::copy(morph_weights_, job.weights);
            }
        }
        if (job.weights != nullptr && job.state != nullptr && job.state->has_host_weights()) {
            job.state->write_host_weights(blend, job.weights);
        }
    }
}

void PoseEvaluator::sample(const Model& model, const Playback& playback, float* pose) {
    const detail::Rig& rig = model.rig();
    std::memcpy(pose, rig.rest.data(), rig.rest.size() * sizeof(float));
    if (playback.clip == no_index) {
        return;
    }
    const Clip& clip = *model.desc().clips[playback.clip];
    const float time = time_in_clip(playback, clip.duration());
    for (const detail::Track& track : clip.tracks()) {
        const KeySpan keys = find_keys(track, time);
        float* rows = pose + rig.start_of(track.property);
        if (track.has_consecutive_targets()) {
            sample_track(track, keys, rows + track.targets.front(), rig.stride);
            continue;
        }
        sample_track(track, keys, scattered_.data(), rig.stride);
        for (std::size_t row = 0; row < track.components(); ++row) {
            for (std::size_t column = 0; column < track.targets.size(); ++column) {
                rows[row * rig.stride + track.targets[column]] =
                    scattered_[row * rig.stride + column];
            }
        }
    }
}

std::size_t PoseEvaluator::bytes() const {
    return 3 * pose_.size() * sizeof(float) + rows_.size() * sizeof(glm::vec4) +
           joints_.size() * sizeof(JointMatrix);
}

} // namespace stillframe
