#include "gltf/scene/nodes.hpp"

#include "gltf/scene/placement.hpp"

namespace stillframe::gltf {
namespace {

void list_mounted(const Json& list, const Hierarchy& hierarchy,
                  std::span<const NodeOutline> outlines, Tree& tree, Budget& budget) {
    std::vector<bool> is_skinned(outlines.size());
    for (const Tree::Drawn& drawn : tree.drawn) {
        is_skinned[drawn.node] = drawn.is_skinned;
    }
    const auto stands_at_origin = [&](std::uint32_t node) {
        return node == no_index || is_skinned[node];
    };
    const auto mount_of = [&](std::uint32_t node) {
        return stands_at_origin(node) ? Mount() : hierarchy.mount(outlines[node].source);
    };
    const auto can_move = [&](std::uint32_t node) {
        return !stands_at_origin(node) && hierarchy.can_move(outlines[node].source);
    };
    for (std::uint32_t node = 0; node < outlines.size(); ++node) {
        const auto [source, parent, camera, visible] = outlines[node];
        // A scene may list a node whose parent it leaves out. That parent still places it.
        const bool is_plain =
            !is_skinned[node] &&
            (parent == no_index ? hierarchy.parent(source) == no_index : !is_skinned[parent]);
        if (!is_plain || hierarchy.is_animated(source)) {
            budget.spend(1, sizeof(Tree::Mounted), list.at(source));
            tree.mounted.push_back({.node = node,
                                    .own = mount_of(node),
                                    .parent = mount_of(parent),
                                    .is_animated = can_move(node) || can_move(parent),
                                    .starts_as_node = is_plain});
        }
    }
}

void list_lamps(const Json& root, std::span<const NodeOutline> outlines, const Optics& optics,
                const Visibility& visibility, const ModelDesc& model, Tree& tree, Budget& budget) {
    if (light_list(root).size() == 0) {
        return;
    }
    const Json list = root["nodes"];
    std::uint32_t in_model = 0;
    for (std::uint32_t node = 0; node < outlines.size(); ++node) {
        const std::uint32_t source = outlines[node].source;
        if (const Json index = list.at(source).extension("KHR_lights_punctual")["light"]) {
            budget.spend(1, sizeof(Tree::Lamp), index);
            Tree::Lamp lamp{node, LightValues(index.item_of(light_list(root))).in_effect()};
            if (in_model < model.lights.size() && optics.lights()[in_model].node == source) {
                lamp.light.casts_shadows = model.lights[in_model].light.casts_shadows;
                lamp.in_model = in_model++;
                lamp.is_switched = visibility.switch_of(source) != no_index;
            }
            tree.lamps.push_back(lamp);
        }
    }
}

} // namespace

std::vector<NodeOutline> outline_nodes(const Json& root, const Hierarchy& hierarchy,
                                       const Visibility& visibility, const Optics& optics,
                                       const ModelDesc& model, Tree& tree, Budget& budget) {
    std::vector<NodeOutline> outlines;
    outlines.reserve(hierarchy.shown().size());
    for (const std::uint32_t source : hierarchy.shown()) {
        const std::uint32_t parent = hierarchy.parent(source);
        if (visibility.is_off(source)) {
            tree.switched_off.push_back(hierarchy.rank(source));
        } else if (visibility.may_show(source) && !visibility.shows_at_rest(source)) {
            tree.waiting.push_back(hierarchy.rank(source));
        }
        outlines.push_back({.source = source,
                            .parent = parent == no_index ? no_index : hierarchy.rank(parent),
                            .visible = visibility.shows_at_rest(source)});
    }
    for (std::uint32_t camera = 0; camera < optics.cameras().size(); ++camera) {
        outlines[hierarchy.rank(optics.cameras()[camera].node)].camera = camera;
    }
    list_mounted(root["nodes"], hierarchy, outlines, tree, budget);
    list_lamps(root, outlines, optics, visibility, model, tree, budget);
    return outlines;
}

void read_nodes(const Json& list, std::span<const NodeOutline> outlines, Tree& tree,
                Budget& budget) {
    tree.nodes.reserve(outlines.size());
    for (const auto& [source, parent, camera, visible] : outlines) {
        const Json json = list.at(source);
        Node node{.name = std::string(json.name()),
                  .extras = json["extras"].dump(),
                  .parent = parent,
                  .camera = camera,
                  .transform = local_transform(json),
                  .visible = visible};
        budget.spend(1, node.name.size() + node.extras.size(), json);
        if (const std::optional<Affine> sheared = sheared_placement(json)) {
            tree.sheared.push_back({static_cast<std::uint32_t>(tree.nodes.size()), *sheared});
        }
        tree.nodes.push_back(std::move(node));
    }
}

} // namespace stillframe::gltf
