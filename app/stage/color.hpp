#pragma once

#include <stillframe/base/math.hpp>

#include <glm/gtc/color_space.hpp>

#include <cstdint>

namespace stillframe::app {

/// From sRGB, written as 0xRRGGBB.
[[nodiscard]] inline glm::vec3 linear_color(std::uint32_t rgb) {
    const glm::uvec3 bytes = glm::uvec3{rgb >> 16, rgb >> 8, rgb} & 0xffU;
    return glm::convertSRGBToLinear(glm::vec3(bytes) / 255.0F);
}

} // namespace stillframe::app
