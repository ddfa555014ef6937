#pragma once

#include "frame/storage.hpp"

#include <memory>

namespace stillframe {

class StoragePool;

/// A frame's storage, which goes back to its pool when the last reader leaves, on that reader's
/// thread. If the pool has gone by then, it is freed.
struct PooledFrame final : detail::Counted {
    FrameStorage storage;
    std::weak_ptr<StoragePool> home;
    std::uint64_t last_opened = 0;

    void retire() noexcept override;
};

/// Storage for one producer's frames.
class FramePool {
public:
    FramePool();

    /// What is held for frames that nobody reads.
    [[nodiscard]] std::size_t idle_bytes() const;

private:
    friend class FrameBuilder;
    std::shared_ptr<StoragePool> pool_;
};

/// The one writable alias of a frame. It ends by being sealed, or else the frame is dropped.
class FrameBuilder {
public:
    explicit FrameBuilder(FramePool& pool);
    FrameBuilder(const FrameBuilder&) = delete;
    FrameBuilder& operator=(const FrameBuilder&) = delete;

    [[nodiscard]] FrameStorage& storage() { return frame_.as<PooledFrame>().storage; }
    [[nodiscard]] Snapshot seal() &&;

private:
    detail::Shared frame_;
};

} // namespace stillframe
