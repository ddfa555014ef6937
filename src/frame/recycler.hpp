#pragma once

#include <stillframe/base/shared.hpp>

#include <memory>
#include <mutex>
#include <vector>

namespace stillframe {

/// Storage for one producer's frames. Each piece comes back when its last reader leaves, on that
/// reader's thread; or is freed, if the recycler has gone by then. `Storage` has a `ledger` of its
/// arrays, and a `clear` that lets go of all but its memory.
template <class Storage>
class Recycler {
public:
    /// Empty storage: the most recently used, which is the likeliest to be in the cache.
    [[nodiscard]] detail::Shared take() {
        constexpr std::uint64_t max_idle_frames = 64;
        Shelf& shelf = *shelf_;
        const std::lock_guard lock(shelf.mutex);
        if (shelf.idle.empty()) {
            // So that giving storage back can never fail.
            shelf.idle.reserve(shelf.alive + 1);
            shelf.idle.push_back(std::make_unique<Held>());
            ++shelf.alive;
        }
        Held& taken = *shelf.idle.back();
        taken.storage.ledger.next_frame();
        taken.home = shelf_;
        taken.last_taken = ++shelf.takings;
        detail::Shared owner(shelf.idle.back().release());
        shelf.idle.pop_back();
        shelf.alive -= std::erase_if(shelf.idle, [&](const std::unique_ptr<Held>& idle) {
            return shelf.takings - idle->last_taken > max_idle_frames;
        });
        return owner;
    }

    [[nodiscard]] static Storage& storage_of(const detail::Shared& owner) {
        return owner.as<Held>().storage;
    }

    /// What is held for frames that nobody reads.
    [[nodiscard]] std::size_t idle_bytes() const {
        const std::lock_guard lock(shelf_->mutex);
        std::size_t bytes = 0;
        for (const auto& idle : shelf_->idle) {
            bytes += idle->storage.ledger.bytes();
        }
        return bytes;
    }

private:
    struct Shelf;

    struct Held final : detail::Counted {
        Storage storage;
        std::weak_ptr<Shelf> home;
        std::uint64_t last_taken = 0;

        void retire() noexcept override {
            std::unique_ptr<Held> self(this);
            if (const std::shared_ptr shelf = home.lock()) {
                storage.clear();
                const std::lock_guard lock(shelf->mutex);
                shelf->idle.push_back(std::move(self));
            }
        }
    };

    struct Shelf {
        std::mutex mutex;
        std::vector<std::unique_ptr<Held>> idle;
        std::size_t alive = 0;
        std::uint64_t takings = 0;
    };

    std::shared_ptr<Shelf> shelf_ = std::make_shared<Shelf>();
};

} // namespace stillframe
