#include "gltf/scene/parts.hpp"

namespace stillframe::gltf {

void Parts::plan(std::uint32_t node) {
    const Json json = nodes_.at(node);
    if (!json["mesh"]) {
        return;
    }
    const Meshes::Plan& mesh = meshes_.plan(json["mesh"]);
    const Plan plan{.node = node,
                    .name = json.name().empty() ? mesh.json.name() : json.name(),
                    .mesh = &mesh,
                    .instances = Instances(json, accessors_, notes_),
                    .skin = json["skin"] ? skins_.plan(json["skin"]) : no_index,
                    .first_weight = add_weights(node, mesh)};
    const std::size_t count = plan.instances.count();
    if (count == 0 || mesh.primitives.empty()) {
        return;
    }
    budget_.spend(plan.instances.are_listed() ? count : 0, sizeof(Matrix3x4), json);
    const std::size_t joints = plan.skin == no_index ? 0 : skins_.joint_count(plan.skin);
    for (const Meshes::Primitive& primitive : mesh.primitives) {
        // A part's bounds are worked out over each of its joints and morph targets.
        const std::size_t bounds = (joints + primitive.target_count) * sizeof(Box);
        budget_.add_parts(count, primitive.index_count, primitive.index_weight, json);
        budget_.spend(count, sizeof(Part) + plan.name.size() + bounds, json);
        part_count_ += count;
        if (plan.skin != no_index && !primitive.has_joints) {
            notes_.add(primitive.json, "it has no joints, so its node's skin is ignored");
        }
    }
    plans_.push_back(plan);
}

std::uint32_t Parts::add_weights(std::uint32_t node, const Meshes::Plan& mesh) {
    const Json json = nodes_.at(node);
    const Json weights = json["weights"].size() > 0 ? json["weights"] : mesh.json["weights"];
    if (weights.size() > mesh.target_count) {
        notes_.add(weights, "those that have no morph target are ignored");
    }
    if (mesh.target_count == 0) {
        return no_index;
    }
    budget_.spend(mesh.target_count, sizeof(Box), json);
    const auto first = static_cast<std::uint32_t>(rest_weights_.size());
    for (std::size_t target = 0; target < mesh.target_count; ++target) {
        rest_weights_.push_back(target < weights.size() ? weights.at(target).number(0.0F) : 0.0F);
    }
    weight_runs_[node] = {first, static_cast<std::uint32_t>(mesh.target_count)};
    return first;
}

Part Parts::make_part(const Plan& plan, const Meshes::Primitive& primitive) const {
    const MeshRef& mesh = *primitive.mesh;
    const std::uint32_t skin = primitive.has_joints ? plan.skin : no_index;
    if (skin != no_index && mesh->joint_bounds().size() > skins_.joint_count(skin)) {
        nodes_.at(plan.node)["skin"].malformed("has {} joints, but {} uses joint {}",
                                               skins_.joint_count(skin), primitive.json.place(),
                                               mesh->joint_bounds().size() - 1);
    }
    return {.name = std::string(plan.name),
            .mesh = mesh,
            .material = *primitive.material,
            .skin = skin,
            .first_weight = primitive.target_count > 0 ? plan.first_weight : no_index};
}

std::vector<Part> Parts::build(const Hierarchy& hierarchy, const Visibility& visibility,
                               Tree& tree) const {
    std::vector<Part> in_model;
    in_model.reserve(part_count_);
    tree.drawn.reserve(plans_.size());
    for (const Plan& plan : plans_) {
        const bool is_spare = !visibility.may_show(plan.node);
        std::vector<Part>& parts = is_spare ? tree.spare.parts : in_model;
        Tree::Drawn drawn{.node = hierarchy.rank(plan.node),
                          .first_part = static_cast<std::uint32_t>(parts.size()),
                          .first_instance = static_cast<std::uint32_t>(tree.instances.size()),
                          .is_spare = is_spare,
                          .is_switched = !is_spare && visibility.switch_of(plan.node) != no_index};
        for (std::uint32_t instance = 0; instance < plan.instances.count(); ++instance) {
            const glm::dmat4 within = plan.instances.matrix(instance);
            const Mount mount = hierarchy.mount(plan.node, within);
            if (plan.instances.are_listed()) {
                tree.instances.push_back(Matrix3x4::from(Affine(within)));
                ++drawn.instance_count;
            }
            for (const Meshes::Primitive& primitive : plan.mesh->primitives) {
                Part& part = parts.emplace_back(make_part(plan, primitive));
                part.mount = part.skin == no_index ? mount : Mount();
                part.visible = visibility.shows_at_rest(plan.node);
                drawn.is_skinned |= part.skin != no_index;
                ++drawn.part_count;
            }
        }
        tree.drawn.push_back(drawn);
    }
    return in_model;
}

std::vector<std::uint32_t> Parts::part_nodes(const Visibility& visibility) const {
    std::vector<std::uint32_t> nodes;
    for (const Plan& plan : plans_) {
        if (visibility.may_show(plan.node)) {
            nodes.insert(nodes.end(), plan.instances.count() * plan.mesh->primitives.size(),
                         plan.node);
        }
    }
    return nodes;
}

} // namespace stillframe::gltf
