#pragma once

#include "gltf/scene/optics.hpp"
#include "gltf/scene/tree.hpp"

namespace stillframe::gltf {

/// What `read_nodes` needs from the making of the model. It is small, so that the plans can be
/// freed first and the nodes take their room.
struct NodeOutline {
    std::uint32_t source = 0; ///< Its index in the file.
    std::uint32_t parent = no_index;
    std::uint32_t camera = no_index;
    bool visible = true;
};

/// Call it after `Hierarchy::fold`, and once `tree.drawn` is filled in. It fills in `tree.mounted`
/// and `tree.lamps`.
[[nodiscard]] std::vector<NodeOutline> outline_nodes(const Json& root, const Hierarchy& hierarchy,
                                                     const Visibility& visibility,
                                                     const Optics& optics, const ModelDesc& model,
                                                     Tree& tree, Budget& budget);

/// Fills in `tree.nodes` and `tree.sheared`.
void read_nodes(const Json& list, std::span<const NodeOutline> outlines, Tree& tree,
                Budget& budget);

} // namespace stillframe::gltf
