#pragma once

#include <stillframe/feedback/pick.hpp>
#include <stillframe/gltf/load.hpp>

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace stillframe::app {

/// What an answered pick found, as one line for a terminal. `name` is what to call that thing.
[[nodiscard]] inline std::string describe(const Pick& pick, std::string_view name) {
    if (pick.outcome == PickOutcome::Miss) {
        return "nothing";
    }
    return fmt::format("object {} part {} \"{}\" at {:.6f},{:.6f},{:.6f}{}", pick.object.index,
                       pick.part, gltf::printable(name), pick.position.x, pick.position.y,
                       pick.position.z,
                       pick.outcome == PickOutcome::ObjectGone ? " (since destroyed)" : "");
}

} // namespace stillframe::app
