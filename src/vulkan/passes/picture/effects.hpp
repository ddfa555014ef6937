#pragma once

// The renderer's own passes. They use nothing that a host's cannot.

#include <stillframe/vulkan/pass.hpp>

namespace stillframe::vulkan {

/// After the blended surfaces.
void draw_bloom(Canvas& canvas);
/// After tone mapping.
void draw_fxaa(Canvas& canvas);

} // namespace stillframe::vulkan
