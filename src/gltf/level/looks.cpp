#include "gltf/level/looks.hpp"

#include "base/fail.hpp"

#include <algorithm>
#include <bit>

namespace stillframe::gltf {
namespace {

std::span<const Part> parts_of(const Tree::Drawn& drawn, const Tree& tree, const ModelDesc& whole) {
    return std::span((drawn.is_spare ? tree.spare : whole).parts)
        .subspan(drawn.first_part, drawn.part_count);
}

std::vector<std::uint64_t> sharing_key(const Tree::Drawn& drawn, std::span<const Part> parts,
                                       std::span<const float> weights) {
    std::vector<std::uint64_t> key{parts.size()};
    for (const Part& part : parts) {
        key.insert(key.end(), {part.mesh->version().value, part.material.version().value});
    }
    for (const float weight : weights) {
        key.push_back(std::bit_cast<std::uint32_t>(weight));
    }
    // Instances and joints belong to one node. No weight has these upper bits.
    if (drawn.instance_count > 0 || drawn.is_skinned) {
        key.push_back(~std::uint64_t{drawn.node});
    }
    return key;
}

/// Gives `desc` only the skins and joints that its parts name, so that a file of many characters
/// does not pose every skeleton for each. It returns which of the whole model's joints those are.
std::vector<std::uint32_t> take_skeleton(ModelDesc& desc, std::span<const Skin> skins,
                                         std::span<const Joint> joints, const Pose& rest) {
    std::vector<std::uint32_t> taken;
    std::map<std::uint32_t, std::uint32_t> skin_numbers;
    for (Part& part : desc.parts) {
        if (part.skin != no_index) {
            const auto [entry, is_new] = skin_numbers.emplace(part.skin, desc.skins.size());
            if (is_new) {
                const Skin& skin = desc.skins.emplace_back(skins[part.skin]);
                taken.insert(taken.end(), skin.joints.begin(), skin.joints.end());
            }
            part.skin = entry->second;
        } else if (part.mount.joint != no_index) {
            taken.push_back(part.mount.joint);
        }
    }
    std::ranges::sort(taken);
    taken.erase(std::unique(taken.begin(), taken.end()), taken.end());

    const auto renumber = [&](std::uint32_t& joint) {
        const auto found = std::ranges::lower_bound(taken, joint);
        joint = found != taken.end() && *found == joint
                    ? static_cast<std::uint32_t>(found - taken.begin())
                    : no_index;
    };
    for (Skin& skin : desc.skins) {
        std::ranges::for_each(skin.joints, renumber);
    }
    for (Part& part : desc.parts) {
        renumber(part.mount.joint);
    }
    for (const std::uint32_t source : taken) {
        Joint& joint = desc.joints.emplace_back(joints[source]);
        renumber(joint.parent);
        if (joint.parent != no_index || joints[source].parent == no_index) {
            continue;
        }
        const Transform placed = rest.joints[source].affine().decomposed();
        joint.translation = placed.position;
        joint.rotation = placed.rotation;
        joint.scale = placed.scale;
    }
    return taken;
}

} // namespace

Result<const Look*> Looks::of(const Tree::Drawn& drawn, const Tree& tree, const ModelDesc& whole,
                              const Pose& rest) {
    const std::span parts = parts_of(drawn, tree, whole);
    const std::span weights = weights_of(drawn, tree, whole, whole.morph_weights);
    const Look*& shared = shared_[sharing_key(drawn, parts, weights)];
    if (shared != nullptr) {
        return shared;
    }

    ModelDesc desc{.name = parts.front().mesh->desc().name,
                   .parts = {parts.begin(), parts.end()},
                   .morph_weights = {weights.begin(), weights.end()}};
    for (std::size_t index = 0; index < parts.size(); ++index) {
        Part& part = desc.parts[index];
        part.name = part.mesh->desc().name;
        part.visible = true;
        part.first_weight = part.first_weight == no_index ? no_index : 0;
        if (drawn.instance_count > 0) {
            const std::size_t instance = index / (parts.size() / drawn.instance_count);
            part.mount = {.offset = tree.instances[drawn.first_instance + instance].affine()};
        } else if (!drawn.is_skinned) {
            part.mount = {};
        }
    }
    Look look{.joints = take_skeleton(desc, (drawn.is_spare ? tree.spare : whole).skins,
                                      whole.joints, rest)};
    Result<ModelRef> model = Model::create(std::move(desc));
    STILLFRAME_TRY(model);
    look.model = *std::move(model);
    shared = &looks_.emplace_back(std::move(look));
    return shared;
}

std::span<const float> weights_of(const Tree::Drawn& drawn, const Tree& tree,
                                  const ModelDesc& whole, std::span<const float> weights) {
    std::span<const float> longest;
    const std::size_t primitives = drawn.part_count / std::max(drawn.instance_count, 1U);
    for (const Part& part : parts_of(drawn, tree, whole).first(primitives)) {
        const std::size_t targets = part.mesh->desc().morph_targets.size();
        if (part.first_weight != no_index && targets > longest.size()) {
            longest = weights.subspan(part.first_weight, targets);
        }
    }
    return longest;
}

} // namespace stillframe::gltf
