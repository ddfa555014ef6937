#pragma once

#include <stillframe/base/distribution.hpp>
#include <stillframe/upload/recording.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace stillframe {

/// What to do when the device is still reading the next slot.
enum class UploadPolicy : std::uint8_t {
    Wait,
    Grow, ///< Add a slot while the budget and the memory allow, and then wait.
    /// Draw with the last submitted palettes, which a `PaletteCache` keeps. All else must still go
    /// up, so the ring itself does as under `Grow`.
    Reuse,
};

/// The size of a ring, and what it does when it is full.
struct UploadSettings {
    /// Each recording takes one, so this many can be on the device before one is refused.
    std::uint32_t slots = 3;
    /// The size of a slot's own page, which is allocated when the slot is first used.
    std::size_t slot_bytes = std::size_t{1} << 20;
    UploadPolicy policy = UploadPolicy::Wait;
    /// No slot is added that would take the ring's pages past this.
    std::size_t budget_bytes = std::size_t{256} << 20;
    /// The largest page to ask the back end for. A larger lease fails with `LimitExceeded`.
    std::size_t max_page_bytes = std::size_t{1} << 30;
    /// Overflow pages and added slots go once this many recordings have not needed them.
    std::uint32_t shrink_after = 60;
};

/// Counts are totals since the ring was made. Sizes are as they stand.
struct UploadFigures {
    std::uint64_t submitted = 0;
    std::uint64_t abandoned = 0;
    std::uint64_t refusals = 0;        ///< Times that the device was still reading the next slot.
    std::uint64_t slots_added = 0;     ///< Refusals answered by growing.
    std::uint64_t palettes_reused = 0; ///< Refusals that a `PaletteCache` answered.
    std::uint64_t overflows = 0;       ///< Times that a recording took an overflow page.
    Distribution wait_milliseconds;    ///< One sample for each refusal answered by waiting.

    std::size_t slots = 0;
    std::size_t page_bytes = 0;      ///< All pages that the ring owns.
    std::size_t peak_page_bytes = 0; ///< The most that `page_bytes` has been.
    std::size_t in_flight_bytes = 0; ///< Pages of slots that a recording or the device is using.
};

/// Hands out mapped memory that the device is not reading. Each recording takes the next slot,
/// once the device has finished with it. It knows fences only as numbers, so it serves any
/// graphics API. Use it from one thread at a time. Once warmed up, a frame allocates nothing.
///
///     ring.advance({queue, completed_value});
///     auto recording = ring.begin({queue, next_value});
///     auto lease = recording->upload(bytes, 256);
///     // Bind lease->page() at lease->offset(), and submit work that signals next_value.
///     recording->submit();
///
/// A ring that has been moved from may only be assigned to or destroyed.
class UploadRing {
public:
    /// Makes a ring. The back end must outlive it. Fails on settings that leave no room.
    [[nodiscard]] static Result<UploadRing> create(UploadBackend& backend,
                                                   const UploadSettings& settings = {});
    UploadRing(UploadRing&&) noexcept;
    UploadRing& operator=(UploadRing&&) noexcept;
    /// Waits for what was submitted, unless the device is lost.
    ~UploadRing();

    /// Starts the recording whose submission will signal `fence`. Each queue has one at a time.
    /// Fails with `FenceOrder` unless the fence is past all that its queue has submitted or
    /// completed.
    [[nodiscard]] Result<Recording> begin(Fence fence);

    /// Reports the device's progress, and releases what it has finished with. Fails with
    /// `FenceOrder` if the fence goes back; a wait also counts as a report.
    [[nodiscard]] Result<> advance(Fence completed);
    /// Waits for all that was submitted. A failed wait releases nothing.
    [[nodiscard]] Result<> drain();

    /// Changes the policy from now on. Leases, slots and figures stay as they are.
    void set_policy(UploadPolicy policy);

    /// Makes every lease stale and releases what recordings kept. From then on calls fail with
    /// `DeviceLost`. Pages stay mapped until the ring is destroyed.
    void device_lost();

    /// Whether the lease is of a recording of this ring that has not ended.
    [[nodiscard]] bool is_current(const Lease& lease) const;
    /// How far each queue is known to have got.
    [[nodiscard]] const Timelines& timelines() const;
    /// The settings, with the present policy.
    [[nodiscard]] const UploadSettings& settings() const;
    /// Statistics of its use so far.
    [[nodiscard]] UploadFigures figures() const;

private:
    explicit UploadRing(std::unique_ptr<detail::Ring> ring);

    std::unique_ptr<detail::Ring> ring_;
};

} // namespace stillframe
