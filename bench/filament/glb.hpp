#pragma once

#include "ordinary/assets.hpp"

namespace stillframe::bench {

/// The bytes of an asset's file. A generated one is written as GLB, so that Filament can load and
/// animate it in its own way.
[[nodiscard]] std::vector<std::uint8_t> gltf_bytes(const Asset& asset);

} // namespace stillframe::bench
