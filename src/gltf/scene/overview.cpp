#include "gltf/scene/overview.hpp"

#include "gltf/io/text.hpp"
#include "gltf/io/vocabulary.hpp"
#include "gltf/scene/optics.hpp"

#include <algorithm>
#include <charconv>
#include <set>

namespace stillframe::gltf {
namespace {

std::string_view way_around(std::string_view extension) {
    if (extension == "KHR_texture_basisu") {
        return "convert its KTX2 textures to PNG with `gltf-transform ktxdecompress in.glb "
               "out.glb`";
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

std::string list_choices(const std::vector<std::string>& names) {
    constexpr std::size_t most = 10;
    std::string list = names.empty() ? "none" : "";
    for (std::size_t index = 0; index < std::min(names.size(), most); ++index) {
        list += fmt::format("{}{} {}", index == 0 ? "" : ", ", index, excerpt(names[index]));
    }
    return names.size() > most ? fmt::format("{} and {} more", list, names.size() - most) : list;
}

/// `kind` says what the names are of. The choice is not the default.
std::uint32_t find_choice(const std::vector<std::string>& names, const SceneChoice& choice,
                          std::string_view kind) {
    std::uint32_t index = 0;
    if (const auto* name = std::get_if<std::string>(&choice)) {
        if (const auto found = std::ranges::find(names, *name); found != names.end()) {
            return static_cast<std::uint32_t>(found - names.begin());
        }
        const char* end = name->data() + name->size();
        if (const auto parsed = std::from_chars(name->data(), end, index);
            parsed.ec != std::errc() || parsed.ptr != end) {
            refuse(ErrorCode::UnknownName, "no {} is named {}; the file has {}", kind,
                   excerpt(*name), list_choices(names));
        }
    } else {
        index = std::get<std::uint32_t>(choice);
    }
    if (index >= names.size()) {
        refuse(ErrorCode::OutOfRange, "there is no {} {}; the file has {}", kind, index,
               list_choices(names));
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
    return find_choice(names, choice, "scene");
}

} // namespace

FileInfo read_overview(const Json& root, const Options& options) {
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
        if (!is_supported_extension(extension)) {
            root["extensionsRequired"].refuse(ErrorCode::Unsupported, "{} is not supported; {}",
                                              excerpt(extension), way_around(extension));
        }
    }
    for (const Json& scene : root["scenes"].items()) {
        info.scenes.emplace_back(scene.name());
    }
    info.scene = choose_scene(root, info.scenes, options.scene);
    for (const Json& variant : root.extension("KHR_materials_variants")["variants"].items()) {
        info.variants.emplace_back(variant.name());
    }
    if (!std::holds_alternative<std::monostate>(options.variant)) {
        info.variant = find_choice(info.variants, options.variant, "variant");
    }
    return info;
}

} // namespace stillframe::gltf
