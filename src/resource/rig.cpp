#include "resource/rig.hpp"

#include "base/finite.hpp"
#include "base/round_up.hpp"

#include <glm/matrix.hpp>

#include <algorithm>

namespace stillframe::detail {
namespace {

/// Where a joint is found in the palettes: that entry times `bind`.
struct Binding {
    std::uint32_t entry = no_index;
    glm::dmat4 bind{1.0};
};

glm::dmat4 widened(const Affine& affine) {
    glm::dmat4 matrix{glm::dmat3(affine.linear)};
    matrix[3] = {affine.position, 1.0};
    return matrix;
}

std::vector<Binding> bindings_of(const ModelDesc& desc) {
    std::vector<Binding> bindings(desc.joints.size());
    std::uint32_t entry = 0;
    for (const Skin& skin : desc.skins) {
        for (std::size_t i = 0; i < skin.joints.size(); ++i, ++entry) {
            const glm::dmat4 m = widened(skin.inverse_binds[i].affine());
            const double volume = glm::length(m[0]) * glm::length(m[1]) * glm::length(m[2]);
            Binding& binding = bindings[skin.joints[i]];
            if (binding.entry == no_index && std::abs(glm::determinant(m)) > 1e-4 * volume) {
                binding = {entry, glm::inverse(m)};
            }
        }
    }
    return bindings;
}

std::vector<JointMount> mounts_of(const ModelDesc& desc) {
    const std::vector bindings = bindings_of(desc);
    std::vector<JointMount> mounts;
    const auto add = [&](std::uint32_t owner, bool is_light, const Mount& mount) {
        if (mount.joint != no_index) {
            const Binding& binding = bindings[mount.joint];
            const Matrix3x4 from_palette =
                Matrix3x4::from(Affine(binding.bind * widened(mount.offset)));
            mounts.push_back({owner, is_light, mount.joint, Matrix3x4::from(mount.offset),
                              is_finite(from_palette) ? binding.entry : no_index, from_palette});
        }
    };
    // A skinned part has no mount by now.
    for (std::uint32_t i = 0; i < desc.parts.size(); ++i) {
        add(i, false, desc.parts[i].mount);
    }
    for (std::uint32_t i = 0; i < desc.lights.size(); ++i) {
        add(i, true, desc.lights[i].mount);
    }
    return mounts;
}

} // namespace

Rig::Rig(const ModelDesc& desc) : stride(round_up(desc.joints.size(), widest_vector)) {
    rest.resize(weight_row * stride +
                round_up(desc.morph_weights.size() + widest_vector, widest_vector));
    const Joint identity;
    for (std::size_t column = 0; column < stride; ++column) {
        const Joint& joint = column < desc.joints.size() ? desc.joints[column] : identity;
        const auto put = [&](Property property, const auto& value) {
            for (glm::length_t i = 0; i < value.length(); ++i) {
                rest[start_of(property) + i * stride + column] = value[i];
            }
        };
        put(Property::Translation, joint.translation);
        put(Property::Rotation, joint.rotation);
        put(Property::Scale, joint.scale);
    }
    std::ranges::copy(desc.morph_weights, &rest[start_of(Property::MorphWeights)]);

    for (const Joint& joint : desc.joints) {
        parents.push_back(joint.parent);
    }
    for (const Skin& skin : desc.skins) {
        skin_starts.push_back(palette_size);
        palette_size += static_cast<std::uint32_t>(skin.joints.size());
    }
    mounts = mounts_of(desc);
    mount_count = static_cast<std::uint32_t>(mounts.size());
}

} // namespace stillframe::detail
