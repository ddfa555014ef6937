#include "frame/builder.hpp"

#include <mutex>

namespace stillframe {

class StoragePool {
public:
    /// The most recently used, which is the likeliest to be in the cache.
    std::unique_ptr<PooledFrame> take() {
        constexpr std::uint64_t max_idle_frames = 64;
        const std::lock_guard lock(mutex_);
        ++opened_;
        std::unique_ptr<PooledFrame> frame;
        if (idle_.empty()) {
            frame = std::make_unique<PooledFrame>();
            // So that giving a frame back can never fail.
            idle_.reserve(++alive_);
        } else {
            frame = std::move(idle_.back());
            idle_.pop_back();
        }
        alive_ -= std::erase_if(
            idle_, [&](const auto& idle) { return opened_ - idle->last_opened > max_idle_frames; });
        frame->last_opened = opened_;
        return frame;
    }

    void give_back(std::unique_ptr<PooledFrame> frame) {
        const std::lock_guard lock(mutex_);
        idle_.push_back(std::move(frame));
    }

    std::size_t idle_bytes() {
        const std::lock_guard lock(mutex_);
        std::size_t bytes = 0;
        for (const auto& frame : idle_) {
            bytes += frame->storage.ledger.bytes();
        }
        return bytes;
    }

private:
    std::mutex mutex_;
    std::vector<std::unique_ptr<PooledFrame>> idle_;
    std::size_t alive_ = 0;
    std::uint64_t opened_ = 0;
};

void PooledFrame::retire() noexcept {
    std::unique_ptr<PooledFrame> self(this);
    if (const std::shared_ptr pool = home.lock()) {
        storage.clear();
        pool->give_back(std::move(self));
    }
}

FramePool::FramePool() : pool_(std::make_shared<StoragePool>()) {}

std::size_t FramePool::idle_bytes() const {
    return pool_->idle_bytes();
}

FrameBuilder::FrameBuilder(FramePool& pool) : frame_(pool.pool_->take().release()) {
    frame_.as<PooledFrame>().home = pool.pool_;
    storage().ledger.next_frame();
}

Snapshot FrameBuilder::seal() && {
    FrameStorage& frame = storage();
    frame.placements.resize(frame.instances.size());
    for (const View& view : frame.views) {
        for (const Slice<Draw> draws : {view.opaque, view.deferred, view.blended}) {
            for (const Draw& draw : std::span(frame.draws).subspan(draws.first, draws.count)) {
                for (std::uint32_t at = draw.first; at < draw.first + draw.count; ++at) {
                    const Affine placed = frame.transforms[frame.instance_order[at]].affine();
                    frame.placements[frame.instance_order[at]] = {placed.position + view.origin,
                                                                  placed.linear, 0};
                }
            }
        }
    }
    frame.blocks.clear();
    for (std::uint32_t first = 0; first < frame.instances.count();
         first += InstanceBlock::capacity) {
        const std::size_t count =
            std::min(InstanceBlock::capacity, frame.instances.count() - first);
        frame.blocks.push_back({.placements = {&frame.placements[first], count},
                                .instances = {&frame.instances[first], count}});
    }
    storage().figures.payload = storage().payload();
    return Snapshot(std::move(frame_));
}

} // namespace stillframe
