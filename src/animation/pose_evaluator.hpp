#pragma once

#include <stillframe/animation/animation.hpp>

#include "animation/pose_kernels.hpp"
#include "animation/pose_state.hpp"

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

/// Poses one model after another in the same memory. Keep one for each thread.
class PoseEvaluator {
public:
    /// Makes room, so that posing this model allocates nothing.
    void reserve(const Model& model);

    /// The animation must have passed `check_animation`.
    void evaluate(const Model& model, const Animation& animation);
    /// With no model, the jobs are lone meshes. A job's result does not depend on the others.
    void evaluate(const Model* model, std::span<const PoseJob> jobs, StepBlend blend);

    [[nodiscard]] const Matrix3x4& joint(std::uint32_t index) const {
        return joints_[index].matrix;
    }
    [[nodiscard]] std::span<const float> morph_weights() const { return morph_weights_; }
    [[nodiscard]] Affine place(const Mount& mount) const {
        return mount.joint == no_index ? mount.offset : joint(mount.joint).affine() * mount.offset;
    }
    void write_palette(const Skin& skin, Matrix3x4* palette) const {
        stillframe::write_palette(skin, joints_.data(), palette);
    }

    [[nodiscard]] std::size_t bytes() const;

private:
    void sample(const Model& model, const Playback& playback, float* pose);

    std::vector<float> pose_;
    std::vector<float> fading_pose_;
    std::vector<float> scattered_;
    std::vector<glm::vec4> rows_;
    std::vector<JointMatrix> joints_;
    std::vector<Matrix3x4> host_joints_;
    std::span<const float> morph_weights_;
};

} // namespace stillframe
