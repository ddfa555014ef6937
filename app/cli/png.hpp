#pragma once

#include <stillframe/base/error.hpp>
#include <stillframe/vulkan/readback.hpp>

#include <string>

namespace stillframe::app {

/// The bytes of a PNG file of the picture's colours, with alpha.
[[nodiscard]] Result<std::string> encode_png(const vulkan::Readback& picture);

} // namespace stillframe::app
