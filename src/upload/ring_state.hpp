#pragma once

#include "upload/page_pool.hpp"
#include "upload/slots.hpp"

#include <stillframe/upload/release_queue.hpp>
#include <stillframe/upload/ring.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace stillframe::detail {

/// One queue, and the recording that is open on it. The vectors keep their room for the next.
struct QueueState {
    Fence submitted;
    std::uint64_t serial = 0; ///< Of the open recording, or zero. Unique in the process.
    Fence fence;

    std::uint32_t slot = no_index;      ///< The one that it has taken.
    std::vector<std::uint32_t> reading; ///< That and other recordings' slots.
    std::vector<std::shared_ptr<const void>> kept;
    std::vector<Lease> written;
};

/// What `UploadRing` and `Recording` are handles to.
class Ring {
public:
    Ring(UploadBackend& backend, const UploadSettings& settings);
    Ring(const Ring&) = delete;
    Ring& operator=(const Ring&) = delete;
    ~Ring();

    // Recordings and the device's progress: ring_state.cpp.

    /// Gives the new recording's serial.
    [[nodiscard]] Result<std::uint64_t> begin(Fence fence);
    /// Null once that recording has ended.
    [[nodiscard]] QueueState* find_open(std::uint64_t serial);
    /// The same, with the reason.
    [[nodiscard]] Result<QueueState*> open(std::uint64_t serial);
    [[nodiscard]] Result<> submit(QueueState& recording);
    void abandon(QueueState& recording);
    [[nodiscard]] Result<> advance(Fence completed);
    [[nodiscard]] Result<> drain();
    void set_policy(UploadPolicy policy) { settings_.policy = policy; }
    void device_lost();

    [[nodiscard]] const Timelines& timelines() const { return timelines_; }
    [[nodiscard]] const UploadSettings& settings() const { return settings_; }
    [[nodiscard]] UploadFigures figures() const;

    // Leases: leasing.cpp.

    [[nodiscard]] Result<Grant> try_lease(QueueState& recording, std::size_t size,
                                          std::size_t alignment);
    [[nodiscard]] Result<Lease> lease(QueueState& recording, std::size_t size,
                                      std::size_t alignment);
    [[nodiscard]] bool is_current(const Lease& lease) {
        return find_open(lease.recording_) != nullptr;
    }
    [[nodiscard]] static Result<std::span<std::byte>> bytes(const QueueState& recording,
                                                            const Lease& lease);
    [[nodiscard]] Result<> upload(QueueState& recording, std::span<const BatchPart> parts,
                                  std::span<Lease> slices);
    [[nodiscard]] std::optional<Lease> reuse(QueueState& recording, const Lease& submitted);
    [[nodiscard]] Result<> read(QueueState& recording, const Lease& lease);
    [[nodiscard]] std::span<const Lease> written(QueueState& recording);

private:
    [[nodiscard]] Result<> check_alive() const;
    [[nodiscard]] Result<> check_submit_fence(const QueueState& queue, Fence fence) const;
    [[nodiscard]] Result<> wait(Fence fence);
    void notice(const Error& error);
    void end(QueueState& recording);
    void reclaim();

    [[nodiscard]] Result<> check_request(std::size_t size, std::size_t alignment) const;
    [[nodiscard]] bool may_grow(std::size_t size) const;
    [[nodiscard]] Result<> wait_until_free(std::uint32_t slot);
    [[nodiscard]] Result<Lease> place(QueueState& recording, std::uint32_t slot, std::size_t size,
                                      std::size_t alignment);
    [[nodiscard]] Result<> clear_slot(std::uint32_t slot);
    [[nodiscard]] Result<Lease> carve(Slot& slot, std::size_t size, std::size_t alignment);
    void sign(Lease& lease, const QueueState& recording, std::uint32_t slot);
    void join_readers(QueueState& recording, std::uint32_t slot);

    UploadBackend& backend_;
    UploadSettings settings_;
    PagePool pool_;
    Slots slots_;
    Timelines timelines_;
    std::vector<QueueState> queues_;
    ReleaseQueue<std::shared_ptr<const void>> kept_;
    std::size_t last_leased_bytes_ = 0;
    std::uint64_t now_ = 0; ///< Recordings begun: the clock by which things shrink.
    bool lost_ = false;
    UploadFigures figures_;
};

} // namespace stillframe::detail
