#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace stillframe::gltf {

/// Finds things by a hash for as long as something else keeps them alive. The hash only narrows
/// the search, and `is_wanted(thing)` decides. Any number of threads may use it.
template <class Thing>
class WeakTable {
public:
    using Ref = std::shared_ptr<const Thing>;

    template <class IsWanted>
    [[nodiscard]] Ref find(std::size_t hash, const IsWanted& is_wanted) {
        const std::scoped_lock lock(mutex_);
        return search(hash, is_wanted);
    }

    /// One that is there already, or else `made`, which is there from now on.
    template <class IsWanted>
    [[nodiscard]] Ref share(std::size_t hash, const IsWanted& is_wanted, const Ref& made) {
        const std::scoped_lock lock(mutex_);
        if (Ref known = search(hash, is_wanted)) {
            return known;
        }
        if (entries_.size() >= sweep_at_) {
            std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
            sweep_at_ = std::max(2 * entries_.size(), first_sweep);
        }
        entries_.emplace(hash, made);
        return made;
    }

private:
    static constexpr std::size_t first_sweep = 64;

    template <class IsWanted>
    Ref search(std::size_t hash, const IsWanted& is_wanted) const {
        for (auto [entry, end] = entries_.equal_range(hash); entry != end; ++entry) {
            if (Ref thing = entry->second.lock(); thing && is_wanted(*thing)) {
                return thing;
            }
        }
        return nullptr;
    }

    std::mutex mutex_;
    std::unordered_multimap<std::size_t, std::weak_ptr<const Thing>> entries_;
    std::size_t sweep_at_ = first_sweep;
};

} // namespace stillframe::gltf
