#include "gltf/overview.hpp"

#include "gltf/optics.hpp"
#include "gltf/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

namespace stillframe::gltf {
namespace {

constexpr std::array<std::string_view, 9> supported_extensions{
    "EXT_mesh_gpu_instancing",    "EXT_meshopt_compression", "EXT_texture_webp",
    "KHR_draco_mesh_compression", "KHR_lights_punctual",     "KHR_materials_emissive_strength",
    "KHR_materials_unlit",        "KHR_mesh_quantization",   "KHR_texture_transform",
};

bool is_supported(std::string_view extension) {
    return std::ranges::find(supported_extensions, extension) != supported_extensions.end();
}

std::string_view way_around(std::string_view extension) {
    if (extension == "KHR_texture_basisu") {
        return "convert its KTX2 textures to PNG with `gltf-transform ktxdecompress in.glb "
               "out.glb`";
    }
    if (extension == "KHR_materials_pbrSpecularGlossiness") {
        return "convert its materials with `gltf-transform metalrough in.glb out.glb`";
    }
    return "export the model again without it";
}

void check_version(const Json& asset) {
    if (!asset) {
        asset.malformed("is missing, so this is JSON but not glTF");
    }
    const std::string_view version = asset["version"].label();
    if (!version.empty() && version != "2" && !version.starts_with("2.")) {
        asset["version"].refuse(ErrorCode::Unsupported,
                                "glTF {} is not supported; convert the file to glTF 2.0",
                                excerpt(version));
    }
    if (const std::string_view least = asset["minVersion"].label(); least > "2.0") {
        asset["minVersion"].refuse(ErrorCode::Unsupported,
                                   "the file needs glTF {}; export it as glTF 2.0", excerpt(least));
    }
}

/// Each name once, in the file's order.
std::vector<std::string> read_extension_names(const Json& list) {
    std::vector<std::string> names;
    std::set<std::string_view> seen;
    for (const Json& name : list.items()) {
        if (seen.insert(name.text()).second) {
            names.emplace_back(name.text());
        }
    }
    return names;
}

std::string list_scenes(const std::vector<std::string>& names) {
    constexpr std::size_t most = 10;
    std::string list = names.empty() ? "none" : "";
    for (std::size_t index = 0; index < std::min(names.size(), most); ++index) {
        list += fmt::format("{}{} {}", index == 0 ? "" : ", ", index, excerpt(names[index]));
    }
    return names.size() > most ? fmt::format("{} and {} more", list, names.size() - most) : list;
}

std::uint32_t find_scene(const std::vector<std::string>& names, const std::string& name) {
    if (const auto found = std::ranges::find(names, name); found != names.end()) {
        return static_cast<std::uint32_t>(found - names.begin());
    }
    std::uint32_t index = 0;
    const char* end = name.data() + name.size();
    if (const auto parsed = std::from_chars(name.data(), end, index);
        parsed.ec != std::errc() || parsed.ptr != end) {
        refuse(ErrorCode::UnknownName, "no scene is named {}; the file has {}", excerpt(name),
               list_scenes(names));
    }
    return index;
}

std::uint32_t choose_scene(const Json& root, const std::vector<std::string>& names,
                           const SceneChoice& choice) {
    if (std::holds_alternative<std::monostate>(choice)) {
        if (names.empty() && root["scene"].integer(0) == 0) {
            return no_index;
        }
        return root["scene"] ? root["scene"].index_in(root["scenes"]) : 0;
    }
    const auto* name = std::get_if<std::string>(&choice);
    const std::uint32_t index = name ? find_scene(names, *name) : std::get<std::uint32_t>(choice);
    if (index >= names.size()) {
        refuse(ErrorCode::OutOfRange, "there is no scene {}; the file has {}", index,
               list_scenes(names));
    }
    return index;
}

bool morphs_uvs_or_colors(const Json& root) {
    for (const Json& mesh : root["meshes"].items()) {
        for (const Json& primitive : mesh["primitives"].items()) {
            for (const Json& target : primitive["targets"].items()) {
                if (target["TEXCOORD_0"] || target["TEXCOORD_1"] || target["COLOR_0"]) {
                    return true;
                }
            }
        }
    }
    return false;
}

} // namespace

FileInfo read_overview(const Json& root, const SceneChoice& choice) {
    check_version(root["asset"]);
    FileInfo info{.generator = std::string(root["asset"]["generator"].label()),
                  .copyright = std::string(root["asset"]["copyright"].label()),
                  .extensions_used = read_extension_names(root["extensionsUsed"]),
                  .extensions_required = read_extension_names(root["extensionsRequired"]),
                  .counts = {.nodes = root["nodes"].size(),
                             .meshes = root["meshes"].size(),
                             .materials = root["materials"].size(),
                             .textures = root["textures"].size(),
                             .images = root["images"].size(),
                             .skins = root["skins"].size(),
                             .animations = root["animations"].size(),
                             .cameras = root["cameras"].size(),
                             .lights = light_list(root).size()}};
    for (const std::string& extension : info.extensions_required) {
        if (!is_supported(extension)) {
            root["extensionsRequired"].refuse(ErrorCode::Unsupported, "{} is not supported; {}",
                                              excerpt(extension), way_around(extension));
        }
    }
    for (const Json& scene : root["scenes"].items()) {
        info.scenes.emplace_back(scene.name());
    }
    info.scene = choose_scene(root, info.scenes, choice);
    return info;
}

std::vector<std::string> list_omissions(const Json& root, const FileInfo& info) {
    std::vector<std::string> notes;
    for (const std::string& extension : info.extensions_used) {
        if (!is_supported(extension)) {
            notes.push_back(printable(fmt::format(
                "the optional extension {} is not supported, so the model is loaded without it",
                excerpt(extension))));
        }
    }
    if (morphs_uvs_or_colors(root)) {
        notes.emplace_back("morph targets change the shape only, and not UVs or colours");
    }
    return notes;
}

} // namespace stillframe::gltf
