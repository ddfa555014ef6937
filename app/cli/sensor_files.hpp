#pragma once

#include "cli/json.hpp"

#include <stillframe/vulkan/readback.hpp>

#include <string>

namespace stillframe::app {

// The first two give the bytes of a NumPy file, with the shape (height, width).

/// Metres along the camera's axis as float32, with infinity for nothing.
[[nodiscard]] std::string encode_depth(const vulkan::Readback& view);
/// The number of the model's part under each pixel as int32, with -1 for nothing.
[[nodiscard]] std::string encode_parts(const vulkan::Readback& view);

/// What is needed to turn that view's pixels and depths into points of the world.
[[nodiscard]] Json camera_as_json(const vulkan::Readback& view);

} // namespace stillframe::app
