#include "upload/ring_state.hpp"

#include "base/fail.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace stillframe::detail {

Ring::Ring(UploadBackend& backend, const UploadSettings& settings)
    : backend_(backend), settings_(settings), pool_(backend, settings_), slots_(settings_) {}

Ring::~Ring() {
    // If the wait fails there is nobody to tell, and nothing left to try.
    std::ignore = drain();
}

Result<> Ring::check_alive() const {
    if (lost_) {
        return fail(ErrorCode::DeviceLost, "the upload ring's device was lost; make a new ring");
    }
    return {};
}

Result<> Ring::check_submit_fence(const QueueState& queue, Fence fence) const {
    if (timelines_.reached(fence)) {
        return fail(ErrorCode::FenceOrder,
                    "fence {} cannot guard a submission: queue {} has already completed {}",
                    fence.value, fence.queue, timelines_.completed(fence.queue));
    }
    if (fence.value <= queue.submitted.value) {
        return fail(ErrorCode::FenceOrder,
                    "fence {} cannot guard a submission: queue {} has already submitted {}",
                    fence.value, fence.queue, queue.submitted.value);
    }
    return {};
}

Result<std::uint64_t> Ring::begin(Fence fence) {
    STILLFRAME_TRY(check_alive());
    auto queue = std::ranges::find(queues_, fence.queue,
                                   [](const QueueState& each) { return each.submitted.queue; });
    if (queue == queues_.end()) {
        queue = queues_.insert(queue, {.submitted = {fence.queue, 0}});
    }
    if (queue->serial != 0) {
        return fail(ErrorCode::FenceOrder,
                    "queue {} is still recording for fence {}; submit or abandon that first",
                    fence.queue, queue->fence.value);
    }
    STILLFRAME_TRY(check_submit_fence(*queue, fence));

    ++now_;
    reclaim();
    slots_.shrink(pool_, now_);
    queue->fence = fence;
    queue->serial = next_identity();
    return queue->serial;
}

QueueState* Ring::find_open(std::uint64_t serial) {
    const auto queue = std::ranges::find(queues_, serial, &QueueState::serial);
    return serial == 0 || queue == queues_.end() ? nullptr : &*queue;
}

Result<QueueState*> Ring::open(std::uint64_t serial) {
    STILLFRAME_TRY(check_alive());
    if (QueueState* recording = find_open(serial)) {
        return recording;
    }
    return fail(ErrorCode::StaleLease, "the recording has been submitted, abandoned or moved from");
}

Result<> Ring::submit(QueueState& recording) {
    STILLFRAME_TRY(check_submit_fence(recording, recording.fence));
    recording.submitted = recording.fence;
    for (const std::uint32_t slot : recording.reading) {
        slots_[slot].add_reader(recording.fence);
    }
    for (std::shared_ptr<const void>& resource : recording.kept) {
        kept_.add(recording.fence, std::move(resource));
    }
    if (recording.slot != no_index) {
        last_leased_bytes_ = slots_[recording.slot].leased_bytes();
    }
    ++figures_.submitted;
    end(recording);
    return {};
}

void Ring::abandon(QueueState& recording) {
    if (recording.slot != no_index) {
        slots_.rewind(recording.slot);
    }
    ++figures_.abandoned;
    end(recording);
}

void Ring::end(QueueState& recording) {
    if (recording.slot != no_index) {
        slots_[std::exchange(recording.slot, no_index)].mark_needed(now_);
    }
    for (const std::uint32_t slot : recording.reading) {
        --slots_[slot].open_users;
    }
    recording.serial = 0;
    recording.reading.clear();
    recording.kept.clear();
}

Result<> Ring::advance(Fence completed) {
    STILLFRAME_TRY(check_alive());
    STILLFRAME_TRY(timelines_.advance(completed));
    reclaim();
    kept_.release_completed(timelines_);
    return {};
}

void Ring::reclaim() {
    for (std::uint32_t index = 0; index < slots_.end(); ++index) {
        Slot& slot = slots_[index];
        std::erase_if(slot.readers, [&](Fence reader) { return timelines_.reached(reader); });
        if (slot.is_free()) {
            slot.give_back_overflow(pool_);
        }
    }
    pool_.trim(now_);
}

Result<> Ring::wait(Fence fence) {
    if (const Result<> waited = backend_.wait(fence); !waited) {
        notice(waited.error());
        return fail_in(waited.error(), "waiting for fence {} of queue {}", fence.value,
                       fence.queue);
    }
    return advance(fence);
}

Result<> Ring::drain() {
    STILLFRAME_TRY(check_alive());
    for (const QueueState& queue : queues_) {
        if (!timelines_.reached(queue.submitted)) {
            STILLFRAME_TRY(wait(queue.submitted));
        }
    }
    return {};
}

void Ring::notice(const Error& error) {
    if (error.code == ErrorCode::DeviceLost) {
        device_lost();
    }
}

void Ring::device_lost() {
    lost_ = true;
    for (QueueState& queue : queues_) {
        end(queue);
    }
    for (std::uint32_t slot = 0; slot < slots_.end(); ++slot) {
        slots_[slot].readers.clear();
    }
    kept_.release_all();
}

UploadFigures Ring::figures() const {
    UploadFigures figures = figures_;
    figures.slots = slots_.in_use();
    figures.page_bytes = pool_.bytes();
    figures.peak_page_bytes = pool_.peak_bytes();
    figures.in_flight_bytes = slots_.in_flight_bytes();
    return figures;
}

} // namespace stillframe::detail
