#pragma once

#include <stillframe/base/ids.hpp>
#include <stillframe/upload/backend.hpp>

#include <cstddef>
#include <cstdint>

namespace stillframe {

namespace detail {
class Ring;
}

/// One recording's right to a range of a page. Only a ring makes one. It is a plain value that goes
/// stale when its recording ends or the device is lost.
class Lease {
public:
    /// A lease that no ring knows.
    Lease() = default;

    /// The queue, and the value that the recording's submission will signal.
    [[nodiscard]] Fence fence() const { return fence_; }
    /// The slot of the ring that it belongs to.
    [[nodiscard]] std::uint32_t slot() const { return slot_; }
    /// How many times the slot has been granted.
    [[nodiscard]] std::uint64_t generation() const { return generation_; }

    /// What to bind, as the type that the back end allocated. Only while the lease is current.
    template <class Page = UploadPage>
    [[nodiscard]] Page& page() const {
        return static_cast<Page&>(*page_);
    }
    /// Where its range starts in the page, in bytes.
    [[nodiscard]] std::size_t offset() const { return offset_; }
    /// The length of its range, in bytes.
    [[nodiscard]] std::size_t size() const { return size_; }
    /// The alignment that was asked for.
    [[nodiscard]] std::size_t alignment() const { return alignment_; }

    /// Whether it holds an earlier recording's bytes. If so, it can be bound but not written.
    [[nodiscard]] bool reused() const { return reused_; }

private:
    friend class detail::Ring;

    Fence fence_;
    std::uint64_t recording_ = 0;
    std::uint64_t generation_ = 0;
    UploadPage* page_ = nullptr;
    std::size_t offset_ = 0;
    std::size_t size_ = 0;
    std::size_t alignment_ = 1;
    std::uint32_t slot_ = no_index;
    bool reused_ = false;
};

/// Why `Recording::try_lease` refused: the device is still reading the ring's next slot. Nothing
/// has changed.
struct GpuStillReading {
    std::uint32_t slot = 0;
    std::uint64_t generation = 0;
    Fence reader; ///< One of them, if several queues are reading.
};

/// A lease, or the reason that there is none yet.
using Grant = tl::expected<Lease, GpuStillReading>;

} // namespace stillframe
