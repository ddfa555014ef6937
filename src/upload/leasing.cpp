#include "base/fail.hpp"
#include "base/round_up.hpp"
#include "upload/ring_state.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <utility>

namespace stillframe::detail {

Result<> Ring::check_request(std::size_t size, std::size_t alignment) const {
    if (!std::has_single_bit(alignment)) {
        return fail(ErrorCode::InvalidArgument, "an alignment of {} is not a power of two",
                    alignment);
    }
    if (std::max(size, alignment) > settings_.max_page_bytes) {
        return fail(ErrorCode::LimitExceeded,
                    "{} bytes aligned to {} do not fit the largest upload page, of {}; split the "
                    "upload or raise max_page_bytes",
                    size, alignment, settings_.max_page_bytes);
    }
    return {};
}

Result<Grant> Ring::try_lease(QueueState& recording, std::size_t size, std::size_t alignment) {
    STILLFRAME_TRY(check_request(size, alignment));
    std::uint32_t slot = recording.slot;
    if (slot == no_index) {
        slot = slots_.candidate();
        if (const Slot& candidate = slots_[slot]; !candidate.is_free()) {
            ++figures_.refusals;
            const GpuStillReading refusal{slot, candidate.generation, candidate.readers.front()};
            return Result<Grant>(tl::in_place, tl::unexpect, refusal);
        }
    }
    const Result<Lease> placed = place(recording, slot, size, alignment);
    STILLFRAME_TRY(placed);
    return Result<Grant>(tl::in_place, *placed);
}

Result<Lease> Ring::lease(QueueState& recording, std::size_t size, std::size_t alignment) {
    const Result<Grant> tried = try_lease(recording, size, alignment);
    STILLFRAME_TRY(tried);
    if (const Grant& grant = *tried; grant) {
        return *grant;
    }
    if (may_grow(size)) {
        const std::uint32_t added = slots_.add();
        Result<Lease> grown = place(recording, added, size, alignment);
        if (grown) {
            ++figures_.slots_added;
            return grown;
        }
        slots_.retire(added, pool_);
        // Memory that runs out is only a tighter budget.
        if (grown.error().code != ErrorCode::OutOfMemory) {
            return grown;
        }
    }
    const std::uint32_t refused = tried->error().slot;
    STILLFRAME_TRY(wait_until_free(refused));
    return place(recording, refused, size, alignment);
}

bool Ring::may_grow(std::size_t size) const {
    // The first lease may be the least of the recording, so the last one stands in for the rest.
    const std::size_t expected = std::max(size, last_leased_bytes_);
    const std::size_t overflow =
        expected > settings_.slot_bytes ? pool_.overflow_size(expected, expected) : 0;
    return settings_.policy != UploadPolicy::Wait &&
           pool_.bytes() + settings_.slot_bytes + overflow <= settings_.budget_bytes;
}

Result<> Ring::wait_until_free(std::uint32_t slot) {
    const auto start = std::chrono::steady_clock::now();
    while (!slots_[slot].readers.empty()) {
        STILLFRAME_TRY(wait(slots_[slot].readers.front()));
    }
    const std::chrono::duration<double, std::milli> waited =
        std::chrono::steady_clock::now() - start;
    figures_.wait_milliseconds.add(waited.count());
    return {};
}

// The slot is the recording's own, or free. It is taken last, so that a failed allocation moves
// neither cursor nor generation.
Result<Lease> Ring::place(QueueState& recording, std::uint32_t slot, std::size_t size,
                          std::size_t alignment) {
    const bool first = recording.slot == no_index;
    Result<Lease> placed = (first ? clear_slot(slot) : Result<>()).and_then([&] {
        return carve(slots_[slot], size, alignment);
    });
    if (!placed) {
        notice(placed.error());
        return placed;
    }
    if (first) {
        slots_.take(slot, now_);
        recording.slot = slot;
        recording.reading.push_back(slot);
    }
    sign(*placed, recording, slot);
    return placed;
}

Result<> Ring::clear_slot(std::uint32_t slot) {
    slots_[slot].give_back_overflow(pool_);
    std::vector<Page>& pages = slots_[slot].pages;
    if (pages.empty()) {
        Result<Page> own = pool_.allocate(settings_.slot_bytes);
        STILLFRAME_TRY(own);
        pages.push_back(std::move(*own));
    }
    pages.front().used = 0;
    return {};
}

Result<Lease> Ring::carve(Slot& slot, std::size_t size, std::size_t alignment) {
    for (std::size_t index = 0;; ++index) {
        if (index == slot.pages.size()) {
            Result<Page> overflow = pool_.take_overflow(size, slot.leased_bytes(), now_);
            STILLFRAME_TRY(overflow);
            slot.pages.push_back(std::move(*overflow));
            ++figures_.overflows;
        }
        if (const std::optional<std::size_t> offset = slot.pages[index].carve(size, alignment)) {
            Lease carved;
            carved.page_ = slot.pages[index].memory.get();
            carved.offset_ = *offset;
            carved.size_ = size;
            carved.alignment_ = alignment;
            return carved;
        }
    }
}

void Ring::sign(Lease& lease, const QueueState& recording, std::uint32_t slot) {
    lease.fence_ = recording.fence;
    lease.recording_ = recording.serial;
    lease.slot_ = slot;
    lease.generation_ = slots_[slot].generation;
}

Result<std::span<std::byte>> Ring::bytes(const QueueState& recording, const Lease& lease) {
    if (lease.recording_ != recording.serial) {
        return fail(ErrorCode::StaleLease,
                    "the lease of slot {} at generation {}, for fence {}, is not this recording's",
                    lease.slot_, lease.generation_, lease.fence_.value);
    }
    if (lease.reused_) {
        return fail(ErrorCode::StaleLease,
                    "slot {} holds reused bytes, which the device may be reading", lease.slot_);
    }
    return lease.page_->bytes().subspan(lease.offset_, lease.size_);
}

Result<> Ring::upload(QueueState& recording, std::span<const BatchPart> parts,
                      std::span<Lease> slices) {
    if (slices.size() != parts.size()) {
        return fail(ErrorCode::InvalidArgument, "a batch of {} parts needs as many slices, not {}",
                    parts.size(), slices.size());
    }
    std::size_t size = 0;
    std::size_t alignment = 1;
    for (const BatchPart& part : parts) {
        STILLFRAME_TRY(check_request(size + part.bytes.size(), part.alignment));
        size = round_up(size, part.alignment) + part.bytes.size();
        alignment = std::max(alignment, part.alignment);
    }

    Result<Lease> slice = lease(recording, size, alignment);
    STILLFRAME_TRY(slice);
    slice->size_ = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const BatchPart& part = parts[index];
        slice->offset_ = round_up(slice->offset_ + slice->size_, part.alignment);
        slice->size_ = part.bytes.size();
        slice->alignment_ = part.alignment;
        std::ranges::copy(part.bytes, slice->page_->bytes().subspan(slice->offset_).begin());
        slices[index] = *slice;
    }
    return {};
}

std::optional<Lease> Ring::reuse(QueueState& recording, const Lease& submitted) {
    if (submitted.slot_ >= slots_.end()) {
        return std::nullopt;
    }
    // A slot keeps all its pages for as long as it has a reader. Another ring's are not among them.
    const Slot& slot = slots_[submitted.slot_];
    const auto holds_it = [&](const Page& page) { return page.memory.get() == submitted.page_; };
    if (slot.generation != submitted.generation_ || slot.readers.empty() ||
        std::ranges::none_of(slot.pages, holds_it)) {
        return std::nullopt;
    }
    Lease again = submitted;
    again.reused_ = true;
    sign(again, recording, again.slot_);
    join_readers(recording, again.slot_);
    return again;
}

Result<> Ring::read(QueueState& recording, const Lease& lease) {
    if (!is_current(lease)) {
        return fail(ErrorCode::StaleLease,
                    "the lease of slot {} at generation {} is stale; a second queue must join "
                    "while the first is still recording",
                    lease.slot_, lease.generation_);
    }
    join_readers(recording, lease.slot_);
    return {};
}

void Ring::join_readers(QueueState& recording, std::uint32_t slot) {
    if (std::ranges::find(recording.reading, slot) == recording.reading.end()) {
        recording.reading.push_back(slot);
        ++slots_[slot].open_users;
    }
}

std::span<const Lease> Ring::written(QueueState& recording) {
    recording.written.clear();
    if (recording.slot == no_index) {
        return {};
    }
    for (const Page& page : slots_[recording.slot].pages) {
        if (page.used > 0) {
            Lease& range = recording.written.emplace_back();
            range.page_ = page.memory.get();
            range.size_ = page.used;
            sign(range, recording, recording.slot);
        }
    }
    return recording.written;
}

} // namespace stillframe::detail
