#include "cli/model_file.hpp"

#include "cli/values.hpp"

#include <algorithm>

namespace stillframe::app {

Result<std::uint32_t> choose_named(const std::vector<std::string>& names, const std::string& choice,
                                   std::string_view kind) {
    if (const auto found = std::ranges::find(names, choice); found != names.end()) {
        return static_cast<std::uint32_t>(found - names.begin());
    }
    if (auto index = parse_number(choice, 0U, no_index); index && *index < names.size()) {
        return index;
    }
    constexpr std::size_t most_listed = 12;
    std::string known = names.empty() ? "none" : "";
    for (std::size_t i = 0; i < std::min(names.size(), most_listed); ++i) {
        known += fmt::format("{}{} \"{}\"", i == 0 ? "" : ", ", i, names[i]);
    }
    return fail(ErrorCode::UnknownName, "there is no {} \"{}\"; the file has {}{}", kind, choice,
                known,
                names.size() > most_listed ? " and more, which `stillframe info` lists" : "");
}

Result<ModelFile> open_model(const ModelOptions& options) {
    gltf::Options loading{.allow_outside_files = options.loading.allow_outside_files,
                          .root = options.loading.root,
                          .meter_lights = false};
    if (options.loading.allow_heavy_files) {
        loading.limits.small_file_bytes = 0;
    }
    if (options.scene) {
        loading.scene = *options.scene;
    }
    if (options.variant) {
        loading.variant = *options.variant;
    }
    if (!options.lighting.shadows) {
        loading.shadow_casting_lights = 0;
    }
    auto asset = gltf::load(options.file, loading);
    STILLFRAME_TRY(asset);
    ModelFile file{*std::move(asset)};
    file.sources.push_back(options.file);
    for (const std::filesystem::path& linked : file.asset.info.linked_files) {
        file.sources.push_back(options.file.parent_path() / linked);
    }
    std::vector<std::string> names;
    for (const ClipRef& clip : file.asset.model->desc().clips) {
        names.push_back(clip->name());
    }
    for (const std::string& animation : options.animations) {
        const auto clip = choose_named(names, animation, "animation");
        if (!clip) {
            return fail_in(clip.error(), "{}", options.file.string());
        }
        file.clips.push_back(*clip);
    }
    file.lighting.shadows = options.lighting.shadows;
    if (const std::filesystem::path& path = options.lighting.environment; !path.empty()) {
        const auto environment = gltf::load_environment(path);
        STILLFRAME_TRY(environment);
        file.lighting.environment = *environment;
        file.sources.push_back(path);
    }
    for (const std::string& note : file.asset.notes) {
        fmt::print(stderr, "stillframe: {}: {}\n", gltf::printable(options.file.string()), note);
    }
    return file;
}

} // namespace stillframe::app
