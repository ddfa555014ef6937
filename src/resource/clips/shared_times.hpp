#pragma once

#include <stillframe/resource/clip.hpp>

#include <span>
#include <vector>

namespace stillframe {

/// Exporters thin out each channel's keys on its own, and then each would need its own search and
/// fill one lane of a register. This gives them all the keys that any has, on the curves that they
/// had, unless that would take several times the memory. Then it returns nothing.
///
/// The channels are of one property, and all linear or all stepped. Their times rise strictly.
[[nodiscard]] std::vector<Channel> on_shared_times(std::span<const Channel* const> channels);

} // namespace stillframe
