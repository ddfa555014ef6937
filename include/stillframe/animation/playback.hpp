#pragma once

// What happens as a clip plays from one time to another. Give times that run on past a loop's end,
// and do not wrap them: an earlier time means that the clip has played backwards. These are safe on
// any thread.

#include <stillframe/animation/animation.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace stillframe {

/// The events that a clip passes on its way from `from.time` to `until`, in the order that it does,
/// as indices into `times`. An event comes once for each pass, however the way is cut into steps.
///
/// A step covers the earlier of its two times and not the later. An event at the clip's very end is
/// the exception, and is passed on arriving there. It fails on a time that is not within the clip,
/// and on a step of more than a million events.
[[nodiscard]] Result<std::vector<std::uint32_t>> events_between(const Model& model,
                                                                const Playback& from, double until,
                                                                std::span<const float> times);

/// How far the clips carry `to.root_joint` over the ground between two animations: a move in X and
/// Z, and with `root_turns` a turn about Y. It is in the model's space as that lay at `from`.
///
/// The clips count by their weights in `to`, and one that `from` does not play stands still. It
/// fails as `evaluate_pose` does, and if there is no root joint.
[[nodiscard]] Result<Transform> root_motion(const Model& model, const Animation& from,
                                            const Animation& to);

} // namespace stillframe
