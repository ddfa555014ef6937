#pragma once

/// \file
/// Events and root motion. Let a looping clip's time keep rising, and do not wrap it: an earlier
/// time means that the clip has played backwards. These functions are safe on any thread.

#include <stillframe/animation/animation.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace stillframe {

/// The events that a clip passes as it plays from `from.time` to `until`, in order, as indices into
/// `times`. An event is reported once each time that it is passed, however play is divided into
/// steps.
///
/// A step includes the earlier of its two times and excludes the later. An event at the clip's very
/// end is the exception, and is reported on arriving there. It fails if one of `times` is outside
/// the clip, or if the step has more than a million events.
[[nodiscard]] Result<std::vector<std::uint32_t>> events_between(const Model& model,
                                                                const Playback& from, double until,
                                                                std::span<const float> times);

/// How far the clips move `to.root_joint` between two animations: a translation in X and Z, and
/// with `root_turns` a rotation about Y. It is relative to the object's transform at `from`.
///
/// The clips count by their weights in `to`, and one that `from` does not play adds no motion. It
/// fails as `evaluate_pose` does, and if there is no root joint.
[[nodiscard]] Result<Transform> root_motion(const Model& model, const Animation& from,
                                            const Animation& to);

} // namespace stillframe
