#pragma once

#include "frame/storage.hpp"

namespace stillframe {

/// Storage for one producer's frames.
struct FramePool {
    Recycler<FrameStorage> frames;
    Recycler<InstanceStorage> instances;

    [[nodiscard]] std::size_t idle_bytes() const {
        return frames.idle_bytes() + instances.idle_bytes();
    }
};

/// The one writable alias of a frame. It ends by being sealed, or else the frame is dropped.
class FrameBuilder {
public:
    explicit FrameBuilder(FramePool& pool) : frame_(pool.frames.take()) {
        storage().instance_owner = pool.instances.take();
    }
    FrameBuilder(const FrameBuilder&) = delete;
    FrameBuilder& operator=(const FrameBuilder&) = delete;

    [[nodiscard]] FrameStorage& storage() { return Recycler<FrameStorage>::storage_of(frame_); }
    [[nodiscard]] static const FrameStorage& storage_of(const Snapshot& frame) {
        return Recycler<FrameStorage>::storage_of(frame.storage_);
    }
    [[nodiscard]] Snapshot seal() && {
        storage().figures.payload = storage().payload();
        return Snapshot(std::move(frame_));
    }

private:
    detail::Shared frame_;
};

} // namespace stillframe
