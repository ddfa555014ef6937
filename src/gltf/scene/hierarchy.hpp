#pragma once

#include "gltf/io/budget.hpp"
#include "gltf/io/notes.hpp"

#include <stillframe/resource/model.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace stillframe::gltf {

/// A file's nodes, checked to be a forest, and reduced to the few that can move.
class Hierarchy {
public:
    /// With no `scene`, every node is shown.
    Hierarchy(const Json& nodes, const Json& scene, Budget& budget);

    /// The scene's nodes, depth first.
    [[nodiscard]] std::span<const std::uint32_t> shown() const { return shown_; }
    /// Whether the node is in the scene, or is a joint that something in the scene depends on.
    [[nodiscard]] bool matters(std::uint32_t node) const {
        return nodes_[node].shown || nodes_[node].is_joint;
    }

    [[nodiscard]] std::uint32_t parent(std::uint32_t node) const { return nodes_[node].parent; }
    /// Its place in `shown`, or `no_index`.
    [[nodiscard]] std::uint32_t rank(std::uint32_t node) const { return nodes_[node].rank; }
    [[nodiscard]] bool is_animated(std::uint32_t node) const { return nodes_[node].is_animated; }

    /// Its ancestors become joints too.
    void make_joint(std::uint32_t node);
    /// The same, for a node that a clip moves.
    void animate(std::uint32_t node) {
        make_joint(node);
        nodes_[node].is_animated = true;
    }
    /// Numbers the joints, parents first, and folds every other node into a mount.
    [[nodiscard]] std::vector<Joint> fold(Notes& notes);

    // After `fold`.

    /// The node's own joint, or else the nearest above it.
    [[nodiscard]] std::uint32_t joint(std::uint32_t node) const { return nodes_[node].joint; }
    /// Whether it, or one of its ancestors, is animated.
    [[nodiscard]] bool can_move(std::uint32_t node) const { return nodes_[node].can_move; }
    /// Where something that stands at `within` in that node is.
    [[nodiscard]] Mount mount(std::uint32_t node, const glm::dmat4& within = glm::dmat4(1.0)) const;

private:
    struct Node {
        std::uint32_t parent = no_index;
        std::uint32_t joint = no_index;
        std::uint32_t rank = no_index;
        bool is_joint = false;
        bool can_move = false;
        bool is_posable = false; ///< It or an ancestor is animated, or is in a skin.
        bool is_animated = false;
        bool shown = false;
        glm::dmat4x3 offset{1.0};
    };

    void link_parents();
    void sort_depth_first();
    void show(const Json& scene);
    void add_sockets(std::vector<Joint>& joints) const;

    Json list_;
    std::vector<Node> nodes_;
    std::vector<std::uint32_t> order_;
    std::vector<std::uint32_t> shown_;
};

} // namespace stillframe::gltf
