#pragma once

// An object's `continuity` rises by one at a teleport, and by a larger step when it gets another
// mesh or model. So the difference between two frames tells which of those has happened.

#include <cstdint>

namespace stillframe {

inline constexpr std::uint16_t reshaping_step = 256;

[[nodiscard]] constexpr bool has_teleported(std::uint16_t earlier, std::uint16_t later) {
    return earlier % reshaping_step != later % reshaping_step;
}

} // namespace stillframe
