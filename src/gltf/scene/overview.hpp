#pragma once

#include "gltf/io/json.hpp"

#include <stillframe/gltf/load.hpp>

namespace stillframe::gltf {

/// What the file says about itself. Refuses a version or a required extension that is not
/// supported, and a choice of scene or variant that names none.
[[nodiscard]] FileInfo read_overview(const Json& root, const Options& options);

} // namespace stillframe::gltf
