#pragma once

#include "gltf/level/driven.hpp"
#include "gltf/level/looks.hpp"

#include <memory>
#include <vector>

namespace stillframe::gltf {

/// All that the levels of one asset have in common, beyond its tree.
struct LevelPlan {
    struct Entry {
        const Look* look = nullptr;
        std::uint32_t end = 0; ///< One past the node's last descendant.
        bool moves = false;    ///< A clip can move or deform it.
    };

    ModelRef model;
    Pose rest;
    Looks looks;
    DrivenParameters parameters;
    std::vector<Entry> entries;         ///< One for each node.
    std::vector<std::uint32_t> by_name; ///< The nodes, in order of name and then of index.
    std::vector<Tree::Drawn> posed;     ///< Those that a pose deforms, shows or hides.
};

/// The plan for the asset's present model. It is made once, and any thread may ask.
[[nodiscard]] Result<std::shared_ptr<const LevelPlan>> plan_of(const Asset& asset);

} // namespace stillframe::gltf
