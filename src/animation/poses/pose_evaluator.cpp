#include "animation/poses/pose_evaluator.hpp"

#include "animation/playback/clip_time.hpp"
#include "animation/playback/mask_weights.hpp"
#include "animation/poses/pose_kernels.hpp"
#include "base/lanes.hpp"
#include "base/prefetch.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

namespace stillframe {
namespace {

using detail::BlockRow;
using detail::Rig;

/// The host's weights if it has given any, and else those of the local pose.
void write_weights(const Model* model, const BlockRow* pose, const PoseJob& job, StepBlend blend) {
    if (job.weights == nullptr) {
        return;
    }
    if (job.state != nullptr && job.state->has_host_weights()) {
        job.state->write_host_weights(blend, job.weights);
    } else if (model != nullptr && !model->desc().morph_weights.empty()) {
        std::memcpy(job.weights, pose + model->rig().weight_row(),
                    std::span(model->desc().morph_weights).size_bytes());
    }
}

void write_products(const Rig& rig, const detail::MatrixPair* joints, const PoseJob& job) {
    if (job.palette != nullptr && rig.palette_size > 0) {
        multiply_joints(rig.palette_products, joints, job.palette);
    }
    if (job.mounts != nullptr && rig.mount_count > 0) {
        multiply_joints(rig.mount_products, joints, job.mounts);
    }
}

void follow_host_palette(const Model* model, const PoseJob& job, StepBlend blend) {
    if (job.palette != nullptr) {
        job.state->write_palette(blend, 0, {job.palette, job.state->palette_size({model})});
    }
    if (model == nullptr) {
        return;
    }
    const Rig& rig = model->rig();
    for (std::size_t i = 0; job.mounts != nullptr && i < rig.mounts.size(); ++i) {
        const detail::JointMount& mount = rig.mounts[i];
        Matrix3x4 entry;
        if (job.palette != nullptr) {
            entry = job.palette[mount.palette_entry];
        } else {
            job.state->write_palette(blend, mount.palette_entry, {&entry, 1});
        }
        job.mounts[i] = Matrix3x4::from(entry.affine() * mount.from_palette.affine());
    }
}

/// `Count` if it is not there. Unlike `std::find` it takes no branch, which would be unpredictable.
template <std::size_t Count>
std::size_t place_among(const std::array<const detail::ClipKeys*, Count>& clips,
                        const detail::ClipKeys* clip) {
    unsigned matches = 1U << Count;
    for (std::size_t i = 0; i < Count; ++i) {
        matches |= (clips[i] == clip ? 1U : 0U) << i;
    }
    return static_cast<std::size_t>(std::countr_zero(matches));
}

template <class T>
void grow(std::vector<T>& items, std::size_t count) {
    if (items.size() < count) {
        items.resize(count);
    }
}

} // namespace

void PoseEvaluator::reserve(const Model& model) {
    const Rig& rig = model.rig();
    grow(poses_, (start_pose + 1) * rig.rest.size());
    grow(locals_, composed_together * rig.local_pairs());
    grow(joints_, composed_together * rig.joint_pairs());
    grow(host_joints_, rig.parents.size());
}

// Finding a character's keys is one long chain of waits, so it is done for many before any is
// posed.
void PoseEvaluator::evaluate(const Model* model, std::span<const PoseJob> jobs, StepBlend blend) {
    std::size_t planned = 0;
    for (const PoseJob& job : jobs) {
        const PoseState* state = job.state;
        const PoseSource source = state != nullptr ? state->source() : PoseSource::Rest;
        if (model != nullptr && (source == PoseSource::Clips || source == PoseSource::Rest)) {
            plan(model->rig(), state != nullptr ? state->animation_at(blend) : AnimationMoment{},
                 job, planned_[planned++]);
            if (planned == planned_together) {
                play(*model, planned_, blend);
                planned = 0;
            }
            continue;
        }
        if (source == PoseSource::HostPalette) {
            follow_host_palette(model, job, blend);
        } else if (model != nullptr) {
            follow_host_joints(*model, job, blend);
        }
        write_weights(model, model != nullptr ? model->rig().rest.data() : nullptr, job, blend);
    }
    if (planned > 0) {
        play(*model, std::span(planned_).first(planned), blend);
    }
}

void PoseEvaluator::evaluate(const Model& model, const PoseJob& job, StepBlend blend) {
    evaluate(&model, {&job, 1}, blend);
    if (job.state == nullptr || job.state->source() != PoseSource::HostPalette) {
        return;
    }
    const Rig& rig = model.rig();
    for (std::size_t i = 0; i < rig.palette_joints.size(); ++i) {
        const detail::PaletteJoint& joint = rig.palette_joints[i];
        Matrix3x4 entry;
        if (joint.entry != no_index) {
            job.state->write_palette(blend, joint.entry, {&entry, 1});
        }
        put_matrix(joints_.data(), rig.joint_slots[i],
                   Matrix3x4::from(entry.affine() * joint.offset.affine()));
    }
}

void PoseEvaluator::evaluate(const Model& model, const AnimationMoment& animation,
                             const PoseJob& out) {
    plan(model.rig(), animation, out, planned_[0]);
    play(model, std::span(planned_).first(1), {});
}

inline void PoseEvaluator::find(const Rig& rig, const Playback& playback, Sample& sample) {
    sample.clip = playback.clip == no_index ? detail::RigClip{} : rig.clips[playback.clip];
    if (const detail::ClipKeys* clip = sample.clip.keys; clip != nullptr) {
        sample.moment = {.time = time_in_clip(playback, clip->duration)};
        if (clip->constant_tracks < clip->tracks.size()) {
            sample.moment.seek(clip->tracks[clip->constant_tracks]);
        }
    }
}

void PoseEvaluator::plan(const Rig& rig, const AnimationMoment& animation, const PoseJob& job,
                         Playing& playing) {
    const CrossFade& base = animation.base;
    playing.job = &job;
    playing.layers = animation.layers;
    playing.layers_share = animation.share;
    playing.fade = base.fade < 1.0F ? base.fade : 0.0F;
    find(rig, base.fade < 1.0F ? base.playing : base.fading_in, playing.samples[0]);
    if (playing.fade > 0.0F) {
        find(rig, base.fading_in, playing.samples[1]);
    }
}

/// A crowd's clips seldom fit in the cache, unless all play the same.
void PoseEvaluator::prefetch_keys(const Playing& playing, const Playing& before) {
    for (const Sample& sample : std::span(playing.samples).first(playing.fade > 0.0F ? 2 : 1)) {
        const detail::ClipKeys* clip = sample.clip.keys;
        if (clip == nullptr || clip == before.samples[0].clip.keys) {
            continue;
        }
        for (const detail::Track& track : clip->tracks) {
            const std::size_t keys = sample.moment.share > 0.0F ? 2 : 1;
            if (track.times.data() == sample.moment.times) {
                prefetch(track.blocks[0]);
                prefetch_all(std::span(track.key(sample.moment.key), keys * track.key_size));
            }
        }
    }
}

void PoseEvaluator::play(const Model& model, std::span<const Playing> characters, StepBlend blend) {
    const Rig& rig = model.rig();
    if (std::exchange(posed_model_, model.version()) != model.version()) {
        kept_clips_ = {};
        replacements_ = 0;
    }
    for (std::size_t first = 0; first < characters.size(); first += composed_together) {
        const std::size_t count = std::min(composed_together, characters.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            const Playing& playing = characters[first + i];
            if (first + i + 1 < characters.size()) {
                prefetch_keys(characters[first + i + 1], playing);
            }
            const BlockRow* pose = blended_pose_of(rig, playing);
            write_weights(&model, pose, *playing.job, blend);
            make_locals(rig, pose, locals_.data() + i * rig.local_pairs());
        }
        compose_joints(rig, count, locals_.data(), joints_.data());
        for (std::size_t i = 0; i < count; ++i) {
            write_products(rig, joints_.data() + i * rig.joint_pairs(), *characters[first + i].job);
        }
    }
}

inline const BlockRow* PoseEvaluator::blended_pose_of(const Rig& rig, const Playing& playing) {
    const BlockRow* pose = local_pose(rig, playing.samples[0], 0);
    BlockRow* blended = poses_.data() + blended_pose * rig.rest.size();
    if (playing.fade > 0.0F) {
        blend_poses(rig, pose, local_pose(rig, playing.samples[1], 1), playing.fade, blended);
        pose = blended;
    }
    const LayerSteps* layers = playing.layers;
    if (layers == nullptr) {
        return pose;
    }
    if (pose != blended) {
        std::copy_n(pose, rig.rest.size(), blended);
    }
    for (std::size_t i = 0; i < layers->layer_count(); ++i) {
        apply_layer(rig, layers->layer(i, playing.layers_share), blended);
    }
    if (layers->root().joint != no_index) {
        layers->root().hold_in_place(rig, blended);
    }
    for (std::size_t i = 0; i < layers->override_count(); ++i) {
        apply_override(layers->override_at(i, playing.layers_share), blended);
    }
    return blended;
}

void PoseEvaluator::apply_layer(const Rig& rig, const LayerMoment& layer, BlockRow* pose) {
    if (layer.playback.clip == no_index || layer.weight == 0.0F) {
        return;
    }
    Sample sample;
    find(rig, layer.playback, sample);
    const detail::ClipKeys& clip = *sample.clip.keys;
    LayerPose over{clip.tracks, local_pose(rig, sample, layer_role), nullptr,
                   layer.mask != nullptr ? layer.mask->rows.data() : nullptr, layer.weight};
    if (layer.additive) {
        BlockRow* start = poses_.data() + start_pose * rig.rest.size();
        over.tracks = over.tracks.subspan(clip.constant_tracks);
        over.start = start;
        sample_tracks(over.tracks, {}, start, rig);
    }
    blend_layer(rig, over, pose);
}

inline const BlockRow* PoseEvaluator::local_pose(const Rig& rig, const Sample& sample,
                                                 std::size_t role) {
    const detail::ClipKeys* clip = sample.clip.keys;
    if (clip == nullptr) {
        return rig.rest.data();
    }
    std::array<const detail::ClipKeys*, kept_poses>& kept = kept_clips_[role];
    const std::size_t found = place_among(kept, clip);
    const std::size_t index = found < kept_poses ? found : replacements_++ % kept_poses;
    BlockRow* pose = poses_.data() + (role * kept_poses + index) * rig.rest.size();
    const std::span tracks = clip->tracks;
    if (found == kept_poses) {
        kept[index] = clip;
        std::ranges::copy(rig.rest, pose);
        for (const std::uint32_t held : EachLane(sample.clip.held_tracks)) {
            sample_tracks(tracks.subspan(held, 1), {}, pose, rig);
        }
    }
    sample_tracks(tracks.subspan(clip->constant_tracks), sample.moment, pose, rig);
    return pose;
}

void PoseEvaluator::follow_host_joints(const Model& model, const PoseJob& job, StepBlend blend) {
    const Rig& rig = model.rig();
    const std::span joints = job.state->joints_at(model, blend, host_joints_.data());
    for (std::size_t i = 0; i < joints.size(); ++i) {
        put_matrix(joints_.data(), rig.joint_slots[i], joints[i]);
    }
    write_products(rig, joints_.data(), job);
}

std::size_t PoseEvaluator::bytes() const {
    return std::span(poses_).size_bytes() + std::span(locals_).size_bytes() +
           std::span(joints_).size_bytes() + std::span(host_joints_).size_bytes();
}

} // namespace stillframe
