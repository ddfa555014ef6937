#include "gltf/scene/hierarchy.hpp"

#include "gltf/scene/placement.hpp"

#include <algorithm>

namespace stillframe::gltf {

Hierarchy::Hierarchy(const Json& nodes, const Json& scene, Budget& budget) : list_(nodes) {
    budget.check_nodes(nodes.size());
    budget.spend(nodes.size(), sizeof(Node) + sizeof(Joint) + sizeof(gltf::Node), nodes);
    nodes_.resize(nodes.size());
    link_parents();
    sort_depth_first();
    show(scene);
}

void Hierarchy::link_parents() {
    for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
        for (const Json& child : list_.at(node)["children"].items()) {
            std::uint32_t& parent = nodes_[child.index_in(list_)].parent;
            if (parent != no_index && parent != node) {
                child.malformed("nodes[{}] is already a child of nodes[{}]; a node has one parent, "
                                "and no cycle may lead back to it",
                                child.integer(), parent);
            }
            parent = node;
        }
    }
}

void Hierarchy::sort_depth_first() {
    std::vector<bool> reached(nodes_.size());
    std::vector<std::uint32_t> waiting;
    for (auto node = static_cast<std::uint32_t>(nodes_.size()); node-- > 0;) {
        if (nodes_[node].parent == no_index) {
            waiting.push_back(node);
        }
    }
    while (!waiting.empty()) {
        const std::uint32_t node = waiting.back();
        waiting.pop_back();
        if (!reached[node]) {
            reached[node] = true;
            order_.push_back(node);
            const Json children = list_.at(node)["children"];
            for (std::size_t child = children.size(); child-- > 0;) {
                waiting.push_back(children.at(child).index_in(list_));
            }
        }
    }

    // What no root reaches hangs from a cycle, so climbing from it ends on that cycle.
    if (order_.size() < nodes_.size()) {
        std::size_t node = std::find(reached.begin(), reached.end(), false) - reached.begin();
        for (; !reached[node]; node = nodes_[node].parent) {
            reached[node] = true;
        }
        list_.at(node).malformed("is its own ancestor: the nodes form a cycle");
    }
}

void Hierarchy::show(const Json& scene) {
    for (const Json& root : scene["nodes"].items()) {
        nodes_[root.index_in(list_)].shown = true;
    }
    for (const std::uint32_t index : order_) {
        Node& node = nodes_[index];
        node.shown |= node.parent == no_index ? !scene : nodes_[node.parent].shown;
        if (node.shown) {
            node.rank = static_cast<std::uint32_t>(shown_.size());
            shown_.push_back(index);
        }
    }
}

void Hierarchy::make_joint(std::uint32_t node) {
    nodes_[node].is_posable = true;
    for (; node != no_index && !nodes_[node].is_joint; node = nodes_[node].parent) {
        nodes_[node].is_joint = true;
    }
}

std::vector<Joint> Hierarchy::fold(Notes& notes) {
    const Node origin;
    std::vector<Joint> joints;
    for (const std::uint32_t index : order_) {
        Node& node = nodes_[index];
        const Node& parent = node.parent == no_index ? origin : nodes_[node.parent];
        node.can_move = node.is_animated || parent.can_move;
        node.is_posable = node.is_posable || parent.is_posable;
        if (node.is_joint) {
            const Json json = list_.at(index);
            node.joint = parent.joint;
            const auto add = [&](Joint joint) {
                joint.parent = std::exchange(node.joint, static_cast<std::uint32_t>(joints.size()));
                joints.push_back(std::move(joint));
            };
            const auto pair = sheared_joints(json);
            if (pair && !node.is_animated) {
                add(pair->first);
                add(pair->second);
            } else {
                add(rest_joint(json));
            }
            if (pair && node.is_animated) {
                notes.add(json, "it is animated, so the shear in its matrix is ignored");
            }
        } else {
            node.joint = parent.joint;
            node.offset = parent.offset * local_matrix(list_.at(index));
        }
    }
    add_sockets(joints);
    return joints;
}

// They come last, so that files with the same skeleton can share clips whatever sockets they have.
void Hierarchy::add_sockets(std::vector<Joint>& joints) const {
    for (const std::uint32_t index : shown_) {
        if (!nodes_[index].is_posable || nodes_[index].is_joint) {
            continue;
        }
        const Json json = list_.at(index);
        if (!json.name().empty() && !json["mesh"] && json["children"].size() == 0) {
            const auto [joint, offset] = mount(index);
            const Transform rest = offset.decomposed();
            joints.push_back(
                {std::string(json.name()), joint, rest.position, rest.rotation, rest.scale});
        }
    }
}

Mount Hierarchy::mount(std::uint32_t node, const glm::dmat4& within) const {
    return {joint(node), to_affine(glm::dmat4(nodes_[node].offset * within), list_.at(node))};
}

} // namespace stillframe::gltf
