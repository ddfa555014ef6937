#pragma once

#include <stillframe/upload/fence.hpp>

#include <cstddef>
#include <utility>
#include <vector>

namespace stillframe {

/// Owns things that the device may still be using, and destroys each once its fence has completed.
/// `Resource` is any movable type. Use it from one thread at a time.
template <class Resource>
class ReleaseQueue {
public:
    /// Keeps the resource until that fence is reached. For something that two queues use, share it
    /// and add it once for each.
    void add(Fence last_use, Resource resource) {
        entries_.push_back({last_use, std::move(resource)});
    }

    /// Destroys the resources whose fences have been reached.
    void release_completed(const Timelines& timelines) {
        std::erase_if(entries_, [&](const Entry& entry) { return timelines.reached(entry.fence); });
    }

    /// Destroys them all, for a device that is idle or lost.
    void release_all() { entries_.clear(); }

    /// How many resources are waiting.
    [[nodiscard]] std::size_t size() const { return entries_.size(); }

private:
    struct Entry {
        Fence fence;
        Resource resource;
    };

    std::vector<Entry> entries_;
};

} // namespace stillframe
