#pragma once

#include "gltf/json.hpp"

#include <stillframe/gltf/load.hpp>

#include <string>
#include <vector>

namespace stillframe::gltf {

/// What the file says about itself. Refuses a version or a required extension that is not
/// supported, and a choice of scene that names none.
[[nodiscard]] FileInfo read_overview(const Json& root, const SceneChoice& choice);

/// One line for each thing in the file that a model leaves out.
[[nodiscard]] std::vector<std::string> list_omissions(const Json& root, const FileInfo& info);

} // namespace stillframe::gltf
