#pragma once

#include "cli/options.hpp"
#include "stage/studio.hpp"

#include <stillframe/gltf/load.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace stillframe::app {

struct ModelFile {
    gltf::Asset asset;
    std::vector<std::uint32_t> clips;           ///< Those that were asked for.
    std::vector<std::filesystem::path> sources; ///< The file, and its buffers and images.
    StudioLighting lighting;
};

/// Prints the loader's notes on standard error.
[[nodiscard]] Result<ModelFile> open_model(const ModelOptions& options);

/// The first of `names` that is `choice`, or else the one whose index it spells. `kind` says what
/// they are, for an error that lists them.
[[nodiscard]] Result<std::uint32_t> choose_named(const std::vector<std::string>& names,
                                                 const std::string& choice, std::string_view kind);

} // namespace stillframe::app
