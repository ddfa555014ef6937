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

std::vector<Part> Parts::build(const Hierarchy& hierarchy, const Visibility& visibility) const {
    std::vector<Part> parts;
    parts.reserve(part_count_);
    for (const Plan& plan : plans_) {
        for (std::uint32_t instance = 0; instance < plan.instances.count(); ++instance) {
            const Mount mount = hierarchy.mount(plan.node, plan.instances.matrix(instance));
            for (const Meshes::Primitive& primitive : plan.mesh->primitives) {
                Part& part = parts.emplace_back(make_part(plan, primitive));
                part.mount = part.skin == no_index ? mount : Mount();
                part.visible = visibility.shows_at_rest(plan.node);
            }
        }
    }
    return parts;
}

std::vector<std::uint32_t> Parts::part_nodes() const {
    std::vector<std::uint32_t> nodes;
    for (const Plan& plan : plans_) {
        nodes.insert(nodes.end(), plan.instances.count() * plan.mesh->primitives.size(), plan.node);
    }
    return nodes;
}

} // namespace stillframe::gltf
