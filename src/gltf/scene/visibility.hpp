#pragma once

#include "gltf/scene/hierarchy.hpp"

#include <map>
#include <span>
#include <vector>

namespace stillframe::gltf {

/// Which of the scene's nodes show, by KHR_node_visibility. A node shows only if its parent does.
class Visibility {
public:
    /// By switch: a stepped channel of ones and zeros, whose target is not set.
    using Curves = std::map<std::uint32_t, Channel>;

    Visibility(const Json& root, const Hierarchy& hierarchy);

    /// False if it is hidden, and no clip can change that.
    [[nodiscard]] bool may_show(std::uint32_t node) const { return nodes_[node].may_show; }
    /// Whether that is by its own value, whatever its ancestors' are.
    [[nodiscard]] bool is_off(std::uint32_t node) const { return nodes_[node].is_off; }
    [[nodiscard]] bool shows_at_rest(std::uint32_t node) const { return nodes_[node].at_rest; }
    /// The nearest node whose visibility is animated, from this one up, or else `no_index`.
    [[nodiscard]] std::uint32_t switch_of(std::uint32_t node) const {
        return nodes_[node].nearest_switch;
    }

    /// When each switch shows, from a clip's channels, whose targets are nodes. Those that the clip
    /// leaves at rest are absent.
    [[nodiscard]] Curves combine(std::span<const Channel> channels, Budget& budget,
                                 const Json& place) const;

private:
    struct Node {
        std::uint32_t nearest_switch = no_index;
        bool may_show = true;
        bool at_rest = true;
        bool is_off = false;
    };

    struct Switch {
        std::uint32_t node = 0;
        std::uint32_t above = no_index;
        bool is_on = true; ///< Its own value at rest.
    };

    std::vector<Node> nodes_;
    std::vector<Switch> switches_; ///< Parents first.
};

} // namespace stillframe::gltf
