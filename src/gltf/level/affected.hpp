#pragma once

#include "gltf/level/plan.hpp"

#include <vector>

namespace stillframe::gltf {

/// Which of a level's objects one animation places, deforms, shows or hides. The others are left as
/// they are.
class AffectedObjects {
public:
    /// For an animation that has been checked.
    AffectedObjects(const Tree& tree, const LevelPlan& plan, const Animation& animation);

    [[nodiscard]] bool places(const Tree::Mounted& mounted) const;
    [[nodiscard]] bool poses_skin(std::uint32_t node) const { return skins_[node]; }
    /// Whether it drives any of that run of the model's morph weights.
    [[nodiscard]] bool morphs(std::size_t first, std::size_t count) const;
    [[nodiscard]] bool switches(std::uint32_t part) const { return parts_[part]; }

private:
    void add_clip(const Clip& clip, const JointMask& mask);
    void spread_motion();
    bool add_skins();
    void add_skin(std::uint32_t node, std::uint32_t carrier);
    [[nodiscard]] bool is_skinned(std::uint32_t node) const;
    [[nodiscard]] bool moves(std::uint32_t joint) const {
        return joint != no_index && moved_[joint];
    }

    const Tree& tree_;
    const LevelPlan& plan_;
    std::vector<bool> driven_; ///< By joint.
    std::vector<bool> moved_;  ///< By joint: it or an ancestor is driven.
    std::vector<bool> skins_;  ///< By node.
    std::vector<bool> weights_;
    std::vector<bool> parts_;
};

} // namespace stillframe::gltf
