#pragma once

#include <stillframe/frame/snapshot.hpp>

#include <memory>
#include <span>

namespace stillframe {

/// What tells a renderer that its history of a scene or a camera can be of no more use.
struct Lifetimes {
    /// It expires once that generation of the scene and all of its snapshots have gone.
    std::weak_ptr<const void> scene;
    /// All that the scene had, enabled or not. The span is the snapshot's.
    std::span<const ObjectId> cameras;
};

[[nodiscard]] Lifetimes lifetimes_of(const Snapshot& frame);

} // namespace stillframe
