#include "gltf/level/affected.hpp"

#include "base/lanes.hpp"
#include "resource/models/rig.hpp"

#include <algorithm>

namespace stillframe::gltf {

AffectedObjects::AffectedObjects(const Tree& tree, const LevelPlan& plan,
                                 const Animation& animation)
    : tree_(tree), plan_(plan), driven_(tree.joint_count), moved_(tree.joint_count),
      skins_(tree.nodes.size()), weights_(tree.weight_count), parts_(tree.part_count) {
    for_each_clip(*plan.model, animation,
                  [&](const Clip& clip, const JointMask& mask) { add_clip(clip, mask); });
    if (animation.root_joint != no_index) {
        driven_[plan.model->rig().highest_moved[animation.root_joint]] = true;
    }
    for (const JointOverride& edit : animation.overrides) {
        driven_[edit.joint] = true;
    }
    // The bones of one skin may carry another.
    spread_motion();
    while (add_skins()) {
        spread_motion();
    }
}

void AffectedObjects::add_clip(const Clip& clip, const JointMask& mask) {
    for (const detail::Track& track : clip.keys().tracks) {
        for (const detail::TrackBlock& block : track.blocks) {
            for (const std::uint32_t lane : EachLane(block.driven)) {
                const std::uint32_t target = block.block * detail::block_lanes + lane;
                if (track.property == Property::MorphWeights) {
                    weights_[target] = true;
                } else if (mask.weight(target) > 0.0F) {
                    driven_[target] = true;
                }
            }
        }
    }
    for (const Channel& channel : clip.parameter_channels()) {
        if (channel.property == Property::Visibility) {
            parts_[channel.target] = true;
        }
    }
}

void AffectedObjects::spread_motion() {
    const std::vector<std::uint32_t>& parents = plan_.model->rig().parents;
    for (std::size_t joint = 0; joint < parents.size(); ++joint) {
        moved_[joint] = driven_[joint] || moves(parents[joint]);
    }
}

/// A skin, its object's placement and those of that object's children are all in the model's space,
/// so they agree only if they come from one pose. It returns whether it added any.
bool AffectedObjects::add_skins() {
    bool added = false;
    const auto add = [&](std::uint32_t node) {
        if (!skins_[node]) {
            add_skin(node, std::ranges::lower_bound(tree_.mounted, node, {}, &Tree::Mounted::node)
                               ->parent.joint);
            added = true;
        }
    };
    for (const Tree::Mounted& mounted : tree_.mounted) {
        const std::uint32_t parent = tree_.nodes[mounted.node].parent;
        if (is_skinned(parent) && moves(mounted.own.joint)) {
            add(parent);
        }
        if (is_skinned(mounted.node) &&
            std::ranges::any_of(plan_.entries[mounted.node].look->joints,
                                [&](std::uint32_t joint) { return moves(joint); })) {
            add(mounted.node);
        }
    }
    return added;
}

/// The objects of its bones must take the pose that the skin takes. Those that also carry the
/// skin's object need not, since they move both alike.
void AffectedObjects::add_skin(std::uint32_t node, std::uint32_t carrier) {
    const std::vector<std::uint32_t>& parents = plan_.model->rig().parents;
    std::vector<bool> visited(parents.size());
    for (std::uint32_t joint = carrier; joint != no_index; joint = parents[joint]) {
        visited[joint] = true;
    }
    for (std::uint32_t joint : plan_.entries[node].look->joints) {
        for (; joint != no_index && !visited[joint]; joint = parents[joint]) {
            visited[joint] = true;
            driven_[joint] = true;
        }
    }
    skins_[node] = true;
}

bool AffectedObjects::is_skinned(std::uint32_t node) const {
    const Look* look = node != no_index ? plan_.entries[node].look : nullptr;
    return look != nullptr && !look->joints.empty();
}

bool AffectedObjects::places(const Tree::Mounted& mounted) const {
    if (!mounted.is_animated) {
        return false;
    }
    if (mounted.starts_as_node) {
        return driven_[mounted.own.joint];
    }
    if (is_skinned(mounted.node)) {
        return skins_[mounted.node];
    }
    const std::uint32_t parent = tree_.nodes[mounted.node].parent;
    return is_skinned(parent) ? skins_[parent] : moves(mounted.own.joint);
}

bool AffectedObjects::morphs(std::size_t first, std::size_t count) const {
    for (std::size_t weight = first; weight < first + count; ++weight) {
        if (weights_[weight]) {
            return true;
        }
    }
    return false;
}

} // namespace stillframe::gltf
