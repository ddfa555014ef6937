#include "gltf/scene/instances.hpp"

#include "gltf/scene/placement.hpp"

#include <optional>

namespace stillframe::gltf {

Instances::Instances(const Json& node, Accessors& accessors, Notes& notes) {
    const Json attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
    if (attributes && node["skin"]) {
        notes.add(node, "it has a skin, so its instances are ignored");
        return;
    }
    for (const auto& [semantic, index] : attributes.members()) {
        if (semantic != "TRANSLATION" && semantic != "ROTATION" && semantic != "SCALE") {
            notes.add(node, "the instances' attribute {} is ignored", excerpt(semantic));
        }
    }
    std::optional<std::size_t> count;
    const auto open = [&](const Json& index, std::uint32_t width) -> Accessor* {
        if (!index) {
            return nullptr;
        }
        Accessor& accessor = accessors.open(index, {width});
        if (count && *count != accessor.count()) {
            index.malformed("has {} elements for {} instances", accessor.count(), *count);
        }
        count = accessor.count();
        return &accessor;
    };
    translations_ = open(attributes["TRANSLATION"], 3);
    rotations_ = open(attributes["ROTATION"], 4);
    scales_ = open(attributes["SCALE"], 3);
    count_ = count.value_or(1);
}

glm::dmat4 Instances::matrix(std::uint32_t instance) const {
    const auto read = [&](Accessor* accessor, glm::vec4 value) {
        if (accessor != nullptr) {
            convert_to_floats(accessor->elements(), {1, std::span(&instance, 1)},
                              reinterpret_cast<std::byte*>(&value), sizeof(value));
        }
        return glm::dvec4(value);
    };
    return compose(read(translations_, {0, 0, 0, 0}), read(rotations_, {0, 0, 0, 1}),
                   read(scales_, {1, 1, 1, 0}));
}

} // namespace stillframe::gltf
