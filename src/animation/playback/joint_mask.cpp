#include <stillframe/animation/joint_mask.hpp>

#include "animation/playback/mask_weights.hpp"
#include "base/fail.hpp"
#include "resource/models/rig.hpp"

namespace stillframe {

Result<JointMask> JointMask::below(const Model& model, std::string_view joint) {
    const Result<std::uint32_t> top = model.find_joint(joint);
    STILLFRAME_TRY(top);
    const std::span parents = model.rig().parents;
    std::vector<float> weights(parents.size());
    weights[*top] = 1.0F;
    for (std::size_t i = *top + 1; i < parents.size(); ++i) {
        weights[i] = parents[i] == no_index ? 0.0F : weights[parents[i]];
    }
    return create(model, weights, std::string(joint));
}

Result<JointMask> JointMask::create(const Model& model, std::span<const float> weights,
                                    std::string name) {
    const ModelDesc& desc = model.desc();
    if (weights.size() != desc.joints.size()) {
        return fail(ErrorCode::OutOfRange, "mask {} has {} weights, and model {} has {} joints",
                    in_quotes(name), weights.size(), in_quotes(desc.name), desc.joints.size());
    }
    std::vector<detail::BlockRow> rows(model.rig().joint_blocks);
    for (std::size_t i = 0; i < weights.size(); ++i) {
        if (!(weights[i] >= 0.0F && weights[i] <= 1.0F)) {
            return fail(ErrorCode::InvalidArgument,
                        "mask {} gives joint {} ({}) a weight of {}: it must be from 0 to 1",
                        in_quotes(name), i, in_quotes(desc.joints[i].name), weights[i]);
        }
        rows[i / detail::block_lanes].lanes[i % detail::block_lanes] = weights[i];
    }
    JointMask mask;
    mask.weights_ = std::make_shared<const detail::MaskWeights>(detail::MaskWeights{
        model.rig().skeleton, weights.size(), std::move(rows), std::move(name), desc.name});
    return mask;
}

float JointMask::weight(std::uint32_t joint) const {
    if (!weights_) {
        return 1.0F;
    }
    return joint < weights_->joint_count
               ? weights_->rows[joint / detail::block_lanes].lanes[joint % detail::block_lanes]
               : 0.0F;
}

} // namespace stillframe
