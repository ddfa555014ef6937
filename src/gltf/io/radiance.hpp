#pragma once

#include "gltf/io/budget.hpp"
#include "gltf/io/text.hpp"

#include <stillframe/resource/environment.hpp>

namespace stillframe::gltf {

/// Decodes a Radiance RGBE picture. The stb_image of Debian 12 cannot be used for this, since it
/// makes up the pixels of a file that is cut short, or never returns.
[[nodiscard]] EnvironmentDesc read_radiance(Bytes file, Budget& budget);

} // namespace stillframe::gltf
