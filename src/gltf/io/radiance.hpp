#pragma once

#include "gltf/io/budget.hpp"
#include "gltf/io/text.hpp"

#include <stillframe/resource/environment.hpp>

namespace stillframe::gltf {

/// Decodes a Radiance RGBE picture. Debian 12's stb_image (2.27) does not refuse a file that is cut
/// short: it makes up the missing pixels, and hangs if the cut is within a run-length row.
[[nodiscard]] EnvironmentDesc read_radiance(Bytes file, Budget& budget);

} // namespace stillframe::gltf
