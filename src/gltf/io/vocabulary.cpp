#include "gltf/io/vocabulary.hpp"

#include "gltf/io/text.hpp"

#include <algorithm>
#include <map>

namespace stillframe::gltf {
namespace {

/// A property, and the kind of object that it holds, alone or in an array. With no kind, what it
/// holds is not looked into.
struct Word {
    Word(const char* property, const char* holds = "") : key(property), kind(holds) {}

    std::string_view key;
    std::string_view kind;
};

using Kinds = std::map<std::string_view, std::vector<Word>>;

/// The extensions that are supported. Each is a kind of object too.
const Kinds& extension_kinds() {
    static const Kinds kinds{
        {"EXT_mesh_gpu_instancing", {"attributes"}},
        {"EXT_meshopt_compression",
         {"buffer", "byteOffset", "byteLength", "byteStride", "count", "mode", "filter",
          "fallback"}},
        {"EXT_texture_webp", {"source"}},
        {"KHR_animation_pointer", {"pointer"}},
        {"KHR_draco_mesh_compression", {"bufferView", "attributes"}},
        {"KHR_lights_punctual", {"light", {"lights", "light"}}},
        {"KHR_materials_anisotropy",
         {"anisotropyStrength", "anisotropyRotation", {"anisotropyTexture", "map"}}},
        {"KHR_materials_clearcoat",
         {"clearcoatFactor",
          "clearcoatRoughnessFactor",
          {"clearcoatTexture", "map"},
          {"clearcoatRoughnessTexture", "map"},
          {"clearcoatNormalTexture", "map"}}},
        {"KHR_materials_dispersion", {"dispersion"}},
        {"KHR_materials_emissive_strength", {"emissiveStrength"}},
        {"KHR_materials_ior", {"ior"}},
        {"KHR_materials_iridescence",
         {"iridescenceFactor",
          "iridescenceIor",
          "iridescenceThicknessMinimum",
          "iridescenceThicknessMaximum",
          {"iridescenceTexture", "map"},
          {"iridescenceThicknessTexture", "map"}}},
        {"KHR_materials_pbrSpecularGlossiness",
         {"diffuseFactor",
          "specularFactor",
          "glossinessFactor",
          {"diffuseTexture", "map"},
          {"specularGlossinessTexture", "map"}}},
        {"KHR_materials_sheen",
         {"sheenColorFactor",
          "sheenRoughnessFactor",
          {"sheenColorTexture", "map"},
          {"sheenRoughnessTexture", "map"}}},
        {"KHR_materials_specular",
         {"specularFactor",
          "specularColorFactor",
          {"specularTexture", "map"},
          {"specularColorTexture", "map"}}},
        {"KHR_materials_transmission", {"transmissionFactor", {"transmissionTexture", "map"}}},
        {"KHR_materials_unlit", {}},
        {"KHR_materials_variants", {"variants", {"mappings", "mapping"}}},
        {"KHR_materials_volume",
         {"thicknessFactor",
          "attenuationDistance",
          "attenuationColor",
          {"thicknessTexture", "map"}}},
        {"KHR_mesh_quantization", {}},
        {"KHR_meshopt_compression",
         {"buffer", "byteOffset", "byteLength", "byteStride", "count", "mode", "filter",
          "fallback"}},
        {"KHR_node_visibility", {"visible"}},
#ifdef STILLFRAME_HAS_KTX
        {"KHR_texture_basisu", {"source"}},
#endif
        {"KHR_texture_transform", {"offset", "rotation", "scale", "texCoord"}},
    };
    return kinds;
}

const Kinds& core_kinds() {
    // clang-format off
    static const Kinds kinds{
        {"document", {"$schema", "asset", "extensionsUsed", "extensionsRequired", "scene",
            {"accessors", "accessor"}, {"animations", "animation"}, {"buffers", "buffer"},
            {"bufferViews", "view"}, {"cameras", "camera"}, {"images", "image"},
            {"materials", "material"}, {"meshes", "mesh"}, {"nodes", "node"},
            {"samplers", "sampler"}, {"scenes", "scene"}, {"skins", "skin"},
            {"textures", "texture"}}},
        {"accessor", {"bufferView", "byteOffset", "componentType", "normalized", "count", "type",
            "max", "min", {"sparse", "sparse"}}},
        {"sparse", {"count", {"indices", "sparse run"}, {"values", "sparse run"}}},
        {"sparse run", {"bufferView", "byteOffset", "componentType"}},
        {"animation", {{"channels", "channel"}, {"samplers", "keys"}}},
        {"channel", {"sampler", {"target", "target"}}},
        {"target", {"node", "path"}},
        {"keys", {"input", "interpolation", "output"}},
        {"buffer", {"uri", "byteLength"}},
        {"view", {"buffer", "byteOffset", "byteLength", "byteStride", "target"}},
        {"camera", {"type", {"orthographic", "lens"}, {"perspective", "lens"}}},
        {"lens", {"aspectRatio", "yfov", "xmag", "ymag", "zfar", "znear"}},
        {"image", {"uri", "mimeType", "bufferView"}},
        {"material", {{"pbrMetallicRoughness", "pbr"}, {"normalTexture", "map"},
            {"occlusionTexture", "map"}, {"emissiveTexture", "map"}, "emissiveFactor", "alphaMode",
            "alphaCutoff", "doubleSided"}},
        {"pbr", {"baseColorFactor", {"baseColorTexture", "map"}, "metallicFactor",
            "roughnessFactor", {"metallicRoughnessTexture", "map"}}},
        {"map", {"index", "texCoord", "scale", "strength"}},
        {"mesh", {{"primitives", "primitive"}, "weights"}},
        {"primitive", {"attributes", "indices", "material", "mode", "targets"}},
        {"node", {"camera", "children", "skin", "matrix", "mesh", "rotation", "scale",
            "translation", "weights"}},
        {"sampler", {"magFilter", "minFilter", "wrapS", "wrapT"}},
        {"scene", {"nodes"}},
        {"skin", {"inverseBindMatrices", "skeleton", "joints"}},
        {"texture", {"sampler", "source"}},
        {"light", {"color", "intensity", "type", "range", {"spot", "cone"}}},
        {"mapping", {"material", "variants"}},
        {"cone", {"innerConeAngle", "outerConeAngle"}},
    };
    // clang-format on
    return kinds;
}

void note_extension(std::string_view name, Notes& notes) {
    notes.add({}, "the optional extension {} is not supported, so the model is loaded without it",
              excerpt(name));
}

struct Pending {
    Json object;
    const std::vector<Word>* words = nullptr;
};

/// Adds the objects within it to `pending`. A value of the wrong type is for its reader to refuse,
/// if the scene needs it.
void look_through(const Pending& each, std::vector<Pending>& pending, Notes& notes) {
    for (const auto& [key, value] : each.object.members()) {
        const auto word = std::ranges::find(*each.words, key, &Word::key);
        if (key == "extensions" && value.is_object()) {
            for (const auto& [name, extension] : value.members()) {
                if (!is_supported_extension(name)) {
                    note_extension(name, notes);
                } else {
                    pending.push_back({extension, &extension_kinds().at(name)});
                }
            }
        } else if (word == each.words->end()) {
            if (value && key != "name" && key != "extras" && key != "extensions") {
                notes.add(each.object, "{} is not a property that glTF has here, so it is ignored",
                          excerpt(key));
            }
        } else if (!word->kind.empty()) {
            pending.push_back({value, &core_kinds().at(word->kind)});
        }
    }
}

} // namespace

bool is_supported_extension(std::string_view name) {
    return extension_kinds().contains(name);
}

void note_unknown_words(const Json& root, Notes& notes) {
    for (const Json& name : root["extensionsUsed"].items()) {
        if (!is_supported_extension(name.text())) {
            note_extension(name.text(), notes);
        }
    }
    std::vector<Pending> pending{{root, &core_kinds().at("document")}};
    while (!pending.empty()) {
        const Pending each = pending.back();
        pending.pop_back();
        if (each.object.is_object()) {
            look_through(each, pending, notes);
        } else if (each.object.is_array()) {
            for (std::size_t item = each.object.size(); item-- > 0;) {
                pending.push_back({each.object.at(item), each.words});
            }
        }
    }
}

} // namespace stillframe::gltf
