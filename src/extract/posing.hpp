#pragma once

#include "animation/pose_evaluator.hpp"
#include "extract/frame_work.hpp"
#include "resource/rig.hpp"

namespace stillframe {

inline const PoseState* character_of(const World& world, const Record& record) {
    return record.character == no_index ? nullptr : &world.characters[record.character];
}

/// An evaluator, with the mounts of the object that it posed last.
struct Poser {
    PoseEvaluator evaluator;
    std::vector<Matrix3x4> mounts;

    void pose(const FrameWork& work, const Model* model, PoseJob job) {
        if (model != nullptr) {
            evaluator.reserve(*model);
            mounts.resize(std::max<std::size_t>(mounts.size(), model->rig().mount_count));
        }
        job.mounts = mounts.data();
        evaluator.evaluate(model, {&job, 1}, {work.world.hierarchy.step(), work.request.blend});
    }
    /// `next` counts the mounts on joints.
    [[nodiscard]] Affine place(const Mount& mount, std::size_t& next) const {
        return mount.joint == no_index ? mount.offset : mounts[next++].affine();
    }
};

} // namespace stillframe
