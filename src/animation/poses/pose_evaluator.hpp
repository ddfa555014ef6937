#pragma once

#include <stillframe/animation/animation.hpp>

#include "animation/playback/key_cursor.hpp"
#include "animation/poses/pose_state.hpp"
#include "resource/models/rig.hpp"

#include <array>
#include <span>
#include <vector>

namespace stillframe {

/// One object to pose, and where its numbers go. What has a null pointer is not written.
struct PoseJob {
    const PoseState* state = nullptr; ///< With none, the object is at rest.
    Matrix3x4* palette = nullptr;     ///< All skins, end to end.
    float* weights = nullptr;
    Matrix3x4* mounts = nullptr; ///< For each of `Rig::mounts`, from its space to the model's.
};

/// Poses one object after another in the same memory. Keep one for each thread.
class PoseEvaluator {
public:
    /// Makes room, so that posing this model allocates nothing.
    void reserve(const Model& model);

    /// With no model, the jobs are lone meshes. A job's result does not depend on the others.
    void evaluate(const Model* model, std::span<const PoseJob> jobs, StepBlend blend);

    // The same for one object or one animation, whose joints can then be read.
    void evaluate(const Model& model, const PoseJob& job, StepBlend blend);
    void evaluate(const Model& model, const AnimationMoment& animation, const PoseJob& out);
    /// From its space to the model's.
    [[nodiscard]] Matrix3x4 joint(const Model& model, std::size_t index) const {
        return matrix_at(joints_.data(), model.rig().joint_slots[index]);
    }

    [[nodiscard]] std::size_t bytes() const;

private:
    /// A clip at a moment, or the rest pose if there is no clip.
    struct Sample {
        detail::RigClip clip;
        KeyCursor moment;
    };
    /// A job that plays clips, with its keys found.
    struct Playing {
        const PoseJob* job = nullptr;
        float fade = 0.0F; ///< Unless it is above zero, there is no second sample.
        float layers_share = 1.0F;
        const LayerSteps* layers = nullptr;
        std::array<Sample, 2> samples;
    };

    static constexpr std::size_t planned_together = 16;
    /// For each of the two playbacks of a cross-fade, and for layers, the local poses of so many
    /// clips are kept. To sample one of those again, only its tracks that vary need be written.
    static constexpr std::size_t kept_poses = 4;
    static constexpr std::size_t layer_role = 2;
    static constexpr std::size_t blended_pose = (layer_role + 1) * kept_poses;
    static constexpr std::size_t start_pose = blended_pose + 1; ///< Of an additive layer's clip.

    static void find(const detail::Rig& rig, const Playback& playback, Sample& sample);
    static void plan(const detail::Rig& rig, const AnimationMoment& animation, const PoseJob& job,
                     Playing& playing);
    static void prefetch_keys(const Playing& playing, const Playing& before);
    void play(const Model& model, std::span<const Playing> characters, StepBlend blend);
    [[nodiscard]] const detail::BlockRow* blended_pose_of(const detail::Rig& rig,
                                                          const Playing& playing);
    void apply_layer(const detail::Rig& rig, const LayerMoment& layer, detail::BlockRow* pose);
    [[nodiscard]] const detail::BlockRow* local_pose(const detail::Rig& rig, const Sample& sample,
                                                     std::size_t role);
    void follow_host_joints(const Model& model, const PoseJob& job, StepBlend blend);

    std::array<Playing, planned_together> planned_;
    Version posed_model_; ///< Whose local poses these are.
    std::array<std::array<const detail::ClipKeys*, kept_poses>, layer_role + 1> kept_clips_{};
    std::size_t replacements_ = 0;
    std::vector<detail::BlockRow> poses_;
    std::vector<detail::MatrixPair> locals_;
    std::vector<detail::MatrixPair> joints_;
    std::vector<Matrix3x4> host_joints_;
};

} // namespace stillframe
