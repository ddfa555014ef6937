#pragma once

#include "gltf/geometry/meshes.hpp"
#include "gltf/scene/clips.hpp"
#include "gltf/scene/instances.hpp"
#include "gltf/scene/skins.hpp"
#include "gltf/scene/tree.hpp"

#include <vector>

namespace stillframe::gltf {

/// Turns the scene's nodes that have meshes into a model's parts and morph weights.
class Parts {
public:
    Parts(const Json& root, Accessors& accessors, Meshes& meshes, Skins& skins, Budget& budget,
          Notes& notes)
        : nodes_(root["nodes"]), accessors_(accessors), meshes_(meshes), skins_(skins),
          budget_(budget), notes_(notes) {}

    /// Checks and pays for the node's mesh, if it has one.
    void plan(std::uint32_t node);
    [[nodiscard]] const WeightRuns& weight_runs() const { return weight_runs_; }
    [[nodiscard]] const std::vector<float>& rest_weights() const { return rest_weights_; }

    /// The model's parts. The tree is told whose they are, and takes those that no clip can show.
    /// Call it after the meshes and materials are decoded, and the hierarchy is folded.
    [[nodiscard]] std::vector<Part> build(const Hierarchy& hierarchy, const Visibility& visibility,
                                          Tree& tree) const;
    /// The node of each of the model's parts.
    [[nodiscard]] std::vector<std::uint32_t> part_nodes(const Visibility& visibility) const;

private:
    struct Plan {
        std::uint32_t node = 0;
        std::string_view name;
        const Meshes::Plan* mesh = nullptr;
        Instances instances;
        std::uint32_t skin = no_index;
        std::uint32_t first_weight = no_index;
    };

    std::uint32_t add_weights(std::uint32_t node, const Meshes::Plan& mesh);
    [[nodiscard]] Part make_part(const Plan& plan, const Meshes::Primitive& primitive) const;

    Json nodes_;
    Accessors& accessors_;
    Meshes& meshes_;
    Skins& skins_;
    Budget& budget_;
    Notes& notes_;
    std::vector<Plan> plans_;
    std::size_t part_count_ = 0;
    WeightRuns weight_runs_;
    std::vector<float> rest_weights_;
};

} // namespace stillframe::gltf
