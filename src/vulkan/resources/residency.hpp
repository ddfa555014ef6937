#pragma once

#include "vulkan/device/flat_map.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

namespace stillframe::vulkan {

/// The device's copy of each version of a kind of resource. A copy stays while its source is alive
/// anywhere, in view or not, and then until its last submission completes. It keeps no source
/// alive. Copies that are not used cost a frame nothing, however many there are.
template <class Copy>
class Residency {
public:
    /// The copy of that key, which `make` gives if there is none. Its address holds until it is
    /// released. `make` may release others.
    template <class Source, class Make>
    const Copy& use(std::uint64_t key, const std::shared_ptr<const Source>& source,
                    std::uint64_t fence, const Make& make) {
        Entry** found = by_key_.find(key);
        Entry& entry = found != nullptr ? **found : add({fence, fence, make(), key, source});
        entry.last_use = fence;
        return entry.copy;
    }

    [[nodiscard]] bool holds(std::uint64_t key) { return by_key_.find(key) != nullptr; }

    /// That submission will never run, so the copies that it was to fill hold nothing.
    void abandon(std::uint64_t fence) {
        release_if([&](const Entry& entry) { return entry.first_use == fence; });
        for (const auto& entry : entries_) {
            entry->last_use = std::min(entry->last_use, fence - 1);
        }
    }

    /// Looks for dead sources among the next few copies. It looks at more for each that it finds
    /// and for each kilobyte that has been added, so the dead can never pile up.
    void release_dead(std::uint64_t completed) {
        std::size_t looks = std::exchange(looks_earned_, 0) + looks_in_any_case;
        if (looks >= entries_.size()) {
            cursor_ = 0;
        }
        for (std::size_t left = entries_.size(); left > 0 && looks > 0; --left, --looks) {
            cursor_ = (cursor_ == 0 || cursor_ > entries_.size() ? entries_.size() : cursor_) - 1;
            if (const Entry& entry = *entries_[cursor_]; entry.source.expired()) {
                looks += looks_for_each_dead;
                if (entry.last_use <= completed) {
                    release(cursor_);
                }
            }
        }
    }

    /// Those of living sources too, to make room. They go up again when they are next drawn.
    void release_idle(std::uint64_t through) {
        release_if([&](const Entry& entry) { return entry.last_use <= through; });
    }

    /// Gives `visit` each copy's last fence and its bytes.
    template <class Visit>
    void for_each_use(const Visit& visit) const {
        for (const auto& entry : entries_) {
            visit(entry->last_use, entry->copy.byte_size());
        }
    }

    [[nodiscard]] std::size_t count() const { return entries_.size(); }
    [[nodiscard]] std::size_t byte_size() const { return bytes_; }

private:
    static constexpr std::size_t looks_in_any_case = 64;
    static constexpr std::size_t looks_for_each_dead = 8;

    struct Entry {
        std::uint64_t first_use = 0;
        std::uint64_t last_use = 0;
        Copy copy;
        std::uint64_t key = 0;
        std::weak_ptr<const void> source;
    };

    Entry& add(Entry made) {
        auto entry = std::make_unique<Entry>(std::move(made));
        if (entries_.size() == entries_.capacity()) {
            entries_.reserve(2 * entries_.size() + 1);
        }
        by_key_.insert(entry->key, entry.get());
        bytes_ += entry->copy.byte_size();
        looks_earned_ += 2 + entry->copy.byte_size() / 1024;
        return *entries_.emplace_back(std::move(entry));
    }

    /// The last entry takes its place.
    void release(std::size_t index) {
        bytes_ -= entries_[index]->copy.byte_size();
        by_key_.erase(entries_[index]->key);
        std::swap(entries_[index], entries_.back());
        entries_.pop_back();
    }

    template <class Predicate>
    void release_if(const Predicate& goes) {
        for (std::size_t index = entries_.size(); index-- > 0;) {
            if (goes(*entries_[index])) {
                release(index);
            }
        }
    }

    FlatMap<Entry*> by_key_;
    std::vector<std::unique_ptr<Entry>> entries_;
    std::size_t bytes_ = 0;
    std::size_t cursor_ = 0; ///< The search for the dead goes downwards from here, and round.
    std::size_t looks_earned_ = 0;
};

} // namespace stillframe::vulkan
