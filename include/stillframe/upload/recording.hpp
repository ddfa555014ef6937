#pragma once

#include <stillframe/upload/lease.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

namespace stillframe {

/// One array of a batch: the transforms, say, or the material bytes.
struct BatchPart {
    std::span<const std::byte> bytes;
    std::size_t alignment = 16; ///< A power of two.
};

/// The uploads and resources of one submission, from `UploadRing::begin` until it is submitted or
/// abandoned. Its leases never overlap. It belongs to its ring's thread and must not outlive the
/// ring.
///
/// Once it has ended, calls fail with `StaleLease`; after a device loss, with `DeviceLost`.
class Recording {
public:
    Recording(Recording&& other) noexcept;
    Recording& operator=(Recording&& other) noexcept;
    /// Abandons it, unless it was submitted.
    ~Recording();

    /// The fence that its submission must signal.
    [[nodiscard]] Fence fence() const { return fence_; }

    /// Reserves `size` bytes. If the ring's next slot is busy, the ring's policy applies. Only a
    /// recording's first lease can wait: what does not fit in its slot goes to an overflow page.
    [[nodiscard]] Result<Lease> lease(std::size_t size, std::size_t alignment = 16);
    /// As `lease`, but it never waits or adds a slot. If the slot is busy, it returns
    /// `GpuStillReading`.
    [[nodiscard]] Result<Grant> try_lease(std::size_t size, std::size_t alignment = 16);

    /// The bytes to write, good until the recording ends. Fails with `StaleLease` unless the lease
    /// is this recording's and can be written.
    [[nodiscard]] Result<std::span<std::byte>> bytes(const Lease& lease);

    /// Leases room for the data, and copies it there.
    [[nodiscard]] Result<Lease> upload(std::span<const std::byte> data, std::size_t alignment = 16);
    /// Copies the parts into one contiguous range, and gives each its slice. `slices` must be as
    /// long as `parts`.
    [[nodiscard]] Result<> upload(std::span<const BatchPart> parts, std::span<Lease> slices);

    /// Declares that this recording also reads a current lease of another queue's recording, so
    /// that slot waits for both. Ordering the two queues is up to you.
    [[nodiscard]] Result<> read(const Lease& lease);
    /// Declares that this recording reads what a submitted one wrote, so that slot waits for both.
    /// It returns nothing if the ring has already seen that slot's readers finish, since the bytes
    /// may then be gone.
    [[nodiscard]] std::optional<Lease> reuse(const Lease& submitted);

    /// Holds a mesh, a texture, a target or anything else until the device has finished this
    /// submission, or until it is abandoned. A recording that has ended holds nothing.
    void keep(std::shared_ptr<const void> resource);

    /// One lease for each page, covering all that was leased of it. Flushing these ranges and
    /// placing a barrier are up to you. The span is valid until the next call on this recording.
    [[nodiscard]] std::span<const Lease> written();

    /// Call this as soon as the real submission has succeeded, and before the next `advance`. From
    /// then on, its slot and what it keeps are released only when its fence is reached.
    [[nodiscard]] Result<> submit();
    /// For work that never reached the device, as when its submission failed. It gives back all
    /// that it held, and its fence value may be used again. After `submit` it does nothing.
    void abandon();

private:
    friend class UploadRing;
    Recording(detail::Ring& ring, Fence fence, std::uint64_t serial)
        : ring_(&ring), fence_(fence), serial_(serial) {}

    detail::Ring* ring_;
    Fence fence_;
    std::uint64_t serial_;
};

} // namespace stillframe
