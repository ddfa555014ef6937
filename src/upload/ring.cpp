#include <stillframe/upload/ring.hpp>

#include "base/fail.hpp"
#include "upload/ring_state.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace stillframe {

Result<UploadRing> UploadRing::create(UploadBackend& backend, const UploadSettings& settings) {
    constexpr std::uint32_t most_slots = 1024;
    if (settings.slots == 0 || settings.slots > most_slots) {
        return fail(ErrorCode::InvalidArgument, "an upload ring has from 1 to {} slots, not {}",
                    most_slots, settings.slots);
    }
    // No page could be larger than this anyway, and sums of a few sizes below it cannot wrap.
    UploadSettings bounded = settings;
    bounded.max_page_bytes =
        std::min(settings.max_page_bytes, std::numeric_limits<std::size_t>::max() / 4);
    if (bounded.slot_bytes == 0 || bounded.slot_bytes > bounded.max_page_bytes) {
        return fail(ErrorCode::InvalidArgument,
                    "slot_bytes must be from 1 to max_page_bytes, which is {}, and not {}",
                    bounded.max_page_bytes, bounded.slot_bytes);
    }
    return UploadRing(std::make_unique<detail::Ring>(backend, bounded));
}

UploadRing::UploadRing(std::unique_ptr<detail::Ring> ring) : ring_(std::move(ring)) {}
UploadRing::UploadRing(UploadRing&&) noexcept = default;
UploadRing& UploadRing::operator=(UploadRing&&) noexcept = default;
UploadRing::~UploadRing() = default;

Result<Recording> UploadRing::begin(Fence fence) {
    return ring_->begin(fence).map(
        [&](std::uint64_t serial) { return Recording(*ring_, fence, serial); });
}

Result<> UploadRing::advance(Fence completed) {
    return ring_->advance(completed);
}

Result<> UploadRing::drain() {
    return ring_->drain();
}

void UploadRing::set_policy(UploadPolicy policy) {
    ring_->set_policy(policy);
}

void UploadRing::device_lost() {
    ring_->device_lost();
}

bool UploadRing::is_current(const Lease& lease) const {
    return ring_->is_current(lease);
}

const Timelines& UploadRing::timelines() const {
    return ring_->timelines();
}

const UploadSettings& UploadRing::settings() const {
    return ring_->settings();
}

UploadFigures UploadRing::figures() const {
    return ring_->figures();
}

} // namespace stillframe
