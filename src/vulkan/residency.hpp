#pragma once

#include <stillframe/base/ids.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <unordered_map>

namespace stillframe::vulkan {

/// The device's copy of each version of a kind of resource. A copy stays while its source is alive
/// anywhere, in view or not, and then until its last submission completes. It keeps no source
/// alive.
template <class Copy>
class Residency {
public:
    /// The copy, which `make` gives if there is none. Its address holds until it is released.
    template <class Source, class Make>
    const Copy& use(const std::shared_ptr<const Source>& source, std::uint64_t fence,
                    const Make& make) {
        auto found = entries_.find(source->version().value);
        if (found == entries_.end()) {
            found = entries_.emplace(source->version().value, Entry{make(), source, fence}).first;
            bytes_ += found->second.copy.byte_size();
        }
        found->second.last_use = fence;
        return found->second.copy;
    }

    /// That submission will never run, so the copies that it was to fill hold nothing.
    void abandon(std::uint64_t fence) {
        release_if([&](const Entry& entry) { return entry.first_use == fence; });
        for (auto& [version, entry] : entries_) {
            entry.last_use = std::min(entry.last_use, fence - 1);
        }
    }

    void release_dead(std::uint64_t completed) {
        release_if([&](const Entry& e) { return e.last_use <= completed && e.source.expired(); });
    }

    /// Those of living sources too, to make room. They go up again when they are next drawn.
    void release_idle(std::uint64_t completed) {
        release_if([&](const Entry& entry) { return entry.last_use <= completed; });
    }

    [[nodiscard]] std::size_t count() const { return entries_.size(); }
    [[nodiscard]] std::size_t byte_size() const { return bytes_; }

private:
    struct Entry {
        Copy copy;
        std::weak_ptr<const void> source;
        std::uint64_t first_use = 0;
        std::uint64_t last_use = 0;
    };

    template <class Predicate>
    void release_if(const Predicate& goes) {
        std::erase_if(entries_, [&](const auto& pair) {
            const bool going = goes(pair.second);
            bytes_ -= going ? pair.second.copy.byte_size() : 0;
            return going;
        });
    }

    std::unordered_map<std::uint64_t, Entry> entries_;
    std::size_t bytes_ = 0;
};

} // namespace stillframe::vulkan
