#pragma once

#include "extract/model/editor.hpp"
#include "extract/model/frame_check.hpp"

#include <optional>

namespace stillframe::test {

/// One edit, or one frame. Each has its own seed, so any can be left out of a script.
struct Action {
    Editor::Edit edit = nullptr; ///< Null for a frame.
    std::uint32_t seed = 0;
};

struct Script {
    Features features;
    std::uint32_t seed = 0;
    std::vector<Action> actions;
};

[[nodiscard]] Script random_script(const Features& features, std::uint32_t seed);

/// Plays a script and checks every frame. It returns what went wrong, with the edits that led
/// there.
[[nodiscard]] std::optional<std::string> play(const Script& script, Coverage& coverage);

/// For a script that fails: a shorter one that fails too.
[[nodiscard]] Script shrink(Script script);

} // namespace stillframe::test
