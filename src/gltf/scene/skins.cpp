#include "gltf/scene/skins.hpp"

#include "gltf/scene/placement.hpp"

namespace stillframe::gltf {

std::uint32_t Skins::plan(const Json& index) {
    const auto [entry, is_new] = numbers_.try_emplace(index.index_in(root_["skins"]),
                                                      static_cast<std::uint32_t>(plans_.size()));
    if (!is_new) {
        return entry->second;
    }
    Plan plan{root_["skins"].at(entry->first)};
    for (const Json& joint : plan.json["joints"].required().items()) {
        plan.nodes.push_back(joint.index_in(root_["nodes"]));
        hierarchy_.make_joint(plan.nodes.back());
    }
    if (const Json matrices = plan.json["inverseBindMatrices"]) {
        plan.inverse_binds = &accessors_.open(matrices, {16});
        if (plan.inverse_binds->count() < plan.nodes.size()) {
            matrices.malformed("has {} matrices for {} joints", plan.inverse_binds->count(),
                               plan.nodes.size());
        }
    }
    plans_.push_back(std::move(plan));
    return entry->second;
}

std::vector<Skin> Skins::decode() const {
    std::vector<Skin> skins;
    for (const Plan& plan : plans_) {
        Skin& skin = skins.emplace_back();
        for (const std::uint32_t node : plan.nodes) {
            skin.joints.push_back(hierarchy_.joint(node));
        }
        if (plan.inverse_binds != nullptr) {
            const Json place = plan.json["inverseBindMatrices"];
            for (const glm::mat4& matrix :
                 read_floats<glm::mat4>(plan.inverse_binds->elements(), {plan.nodes.size()})) {
                skin.inverse_binds.push_back(Matrix3x4::from(to_affine(matrix, place)));
            }
        }
        skin.inverse_binds.resize(skin.joints.size());
    }
    return skins;
}

} // namespace stillframe::gltf
