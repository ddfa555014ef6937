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
    [[nodiscard]] std::uint32_t slot() const { return slot_; }
    /// How many times the slot has been granted.
    [[nodiscard]] std::uint64_t generation() const { return generation_; }

    /// What to bind, as the type that the back end allocated. Only while the lease is current.
    template <class Page = UploadPage>
    [[nodiscard]] Page& page() const {
        return static_cast<Page&>(*page_);
    }
    [[nodiscard]] std::size_t offset() const { return offset_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t alignment() const { return alignment_; }

    /// It holds an earlier recording's bytes, so it can be bound but not written.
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

/// A refusal: the slot under the cursor still has a reader. Nothing has moved.
struct GpuStillReading {
    std::uint32_t slot = 0;
    std::uint64_t generation = 0;
    Fence reader; ///< One of them, if several queues are reading.
};

using Grant = tl::expected<Lease, GpuStillReading>;

} // namespace stillframe
