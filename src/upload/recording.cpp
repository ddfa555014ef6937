#include <stillframe/upload/recording.hpp>

#include "upload/ring_state.hpp"

#include <utility>

namespace stillframe {

using detail::QueueState;

Recording::Recording(Recording&& other) noexcept
    : ring_(other.ring_), fence_(other.fence_), serial_(std::exchange(other.serial_, 0)) {}

Recording& Recording::operator=(Recording&& other) noexcept {
    if (this != &other) {
        abandon();
        ring_ = other.ring_;
        fence_ = other.fence_;
        serial_ = std::exchange(other.serial_, 0);
    }
    return *this;
}

Recording::~Recording() {
    abandon();
}

Result<Lease> Recording::lease(std::size_t size, std::size_t alignment) {
    return ring_->open(serial_).and_then(
        [&](QueueState* open) { return ring_->lease(*open, size, alignment); });
}

Result<Grant> Recording::try_lease(std::size_t size, std::size_t alignment) {
    return ring_->open(serial_).and_then(
        [&](QueueState* open) { return ring_->try_lease(*open, size, alignment); });
}

Result<std::span<std::byte>> Recording::bytes(const Lease& lease) {
    return ring_->open(serial_).and_then(
        [&](const QueueState* open) { return detail::Ring::bytes(*open, lease); });
}

Result<Lease> Recording::upload(std::span<const std::byte> data, std::size_t alignment) {
    const BatchPart part{data, alignment};
    Lease slice;
    return upload({&part, 1}, {&slice, 1}).map([&] { return slice; });
}

Result<> Recording::upload(std::span<const BatchPart> parts, std::span<Lease> slices) {
    return ring_->open(serial_).and_then(
        [&](QueueState* open) { return ring_->upload(*open, parts, slices); });
}

Result<> Recording::read(const Lease& lease) {
    return ring_->open(serial_).and_then(
        [&](QueueState* open) { return ring_->read(*open, lease); });
}

std::optional<Lease> Recording::reuse(const Lease& submitted) {
    QueueState* open = ring_->find_open(serial_);
    return open != nullptr ? ring_->reuse(*open, submitted) : std::nullopt;
}

void Recording::keep(std::shared_ptr<const void> resource) {
    if (QueueState* open = ring_->find_open(serial_)) {
        open->kept.push_back(std::move(resource));
    }
}

std::span<const Lease> Recording::written() {
    QueueState* open = ring_->find_open(serial_);
    return open != nullptr ? ring_->written(*open) : std::span<const Lease>();
}

Result<> Recording::submit() {
    return ring_->open(serial_)
        .and_then([&](QueueState* open) { return ring_->submit(*open); })
        .map([&] { serial_ = 0; });
}

void Recording::abandon() {
    // One that has ended leaves the ring alone, so it may be destroyed after it.
    if (serial_ == 0) {
        return;
    }
    if (QueueState* open = ring_->find_open(std::exchange(serial_, 0))) {
        ring_->abandon(*open);
    }
}

} // namespace stillframe
