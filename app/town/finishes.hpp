#pragma once

#include "town/paint.hpp"

#include <stillframe/resource/material.hpp>

namespace stillframe::app {

// The town's materials. Their textures are computed, so there are no asset files.

[[nodiscard]] Result<Material> finish_material(Finish finish);

/// Stripes that repeat along u, on a clear ground.
[[nodiscard]] Result<Material> crossing_material();
/// A round iron cover, on a clear ground.
[[nodiscard]] Result<Material> manhole_material();

} // namespace stillframe::app
