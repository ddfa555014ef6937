#include "resource/rig.hpp"

#include "base/round_up.hpp"

#include <algorithm>

namespace stillframe::detail {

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
}

} // namespace stillframe::detail
