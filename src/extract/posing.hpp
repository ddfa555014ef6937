#pragma once

#include "animation/pose_evaluator.hpp"
#include "extract/frame_work.hpp"

namespace stillframe {

inline const Character* character_of(const World& world, const Record& record) {
    return record.character == no_index ? nullptr : &world.characters[record.character];
}

/// Leaves in `evaluator` the pose that this frame shows of an object. What rides on joints stays at
/// rest under a host's palette, which has no joints in it.
inline void pose_object(const FrameWork& work, const Model& model, const Character* character,
                        PoseEvaluator& evaluator) {
    if (character == nullptr || character->source == PoseSource::HostPalette) {
        evaluator.evaluate(model, {});
    } else if (character->source == PoseSource::HostJoints) {
        evaluator.adopt(model, character->host_matrices);
    } else {
        evaluator.evaluate(
            model, character->shown(model, work.world.hierarchy.step(), work.request.blend));
    }
}

} // namespace stillframe
