#pragma once

#include <stillframe/base/error.hpp>

#include <cstdint>
#include <vector>

namespace stillframe {

/// A point in one queue's work: a timeline semaphore's value, or a count of GL fences. Values rise
/// from 1. Fences have no order, because those of different queues cannot be compared.
struct Fence {
    std::uint32_t queue = 0; ///< Any number that the host likes.
    std::uint64_t value = 0;

    friend constexpr bool operator==(const Fence&, const Fence&) = default;
};

/// How far the device has got on each queue. Use it from one thread at a time.
class Timelines {
public:
    /// The queue has finished everything up to `completed`. Fails with `FenceOrder` if that is less
    /// than it had finished before.
    [[nodiscard]] Result<> advance(Fence completed);

    /// The last value that the queue is known to have finished, or zero.
    [[nodiscard]] std::uint64_t completed(std::uint32_t queue) const;
    /// Whether its queue is known to have finished that fence.
    [[nodiscard]] bool reached(Fence fence) const { return fence.value <= completed(fence.queue); }

private:
    std::vector<Fence> completed_;
};

} // namespace stillframe
