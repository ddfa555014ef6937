#pragma once

#include <stillframe/frame/snapshot.hpp>

#include "base/scene_life.hpp"

#include <cstdint>
#include <memory>
#include <span>

namespace stillframe {

/// What a renderer needs in order to keep a history of a scene, and to know when to let it go.
struct Lifetimes {
    /// It expires once that generation of the scene and all of its snapshots have gone.
    std::weak_ptr<SceneLife> scene;
    /// All that the scene had, enabled or not. The span is the snapshot's.
    std::span<const ObjectId> cameras;
    /// While it lives, the snapshot's `blocks` and `entries` stay valid.
    detail::Shared instances;
    /// If two frames of a scene have the same one, then whatever lies in a shared block of the
    /// later was just the same in the earlier.
    std::uint64_t resting_revision = 0;
};

[[nodiscard]] Lifetimes lifetimes_of(const Snapshot& frame);

} // namespace stillframe
