#pragma once

#include <cstdint>

namespace stillframe::test {

/// What the X server shows at that place on its screen, as 0xRRGGBB.
[[nodiscard]] std::uint32_t display_pixel(int x, int y);

} // namespace stillframe::test
