#pragma once

#include "gltf/scene/tree.hpp"

#include <stillframe/animation/animation.hpp>

#include <deque>
#include <map>
#include <vector>

namespace stillframe::gltf {

/// What a node's object draws: its own parts, cut out of the file's model.
struct Look {
    ModelRef model;                    ///< It has no clips.
    std::vector<std::uint32_t> joints; ///< For each of its joints, that of the file's model.
};

/// The looks of one model's nodes. Nodes that draw the same get the same, and so stay instanced.
class Looks {
public:
    /// `rest` is the pose of `whole` at rest. The result lasts as long as this does.
    [[nodiscard]] Result<const Look*> of(const Tree::Drawn& drawn, const Tree& tree,
                                         const ModelDesc& whole, const Pose& rest);

private:
    std::deque<Look> looks_;
    std::map<std::vector<std::uint64_t>, const Look*> shared_;
};

/// The node's run among the model's morph weights, or those of one of its poses.
[[nodiscard]] std::span<const float> weights_of(const Tree::Drawn& drawn, const Tree& tree,
                                                const ModelDesc& whole,
                                                std::span<const float> weights);

} // namespace stillframe::gltf
