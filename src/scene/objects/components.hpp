#pragma once

#include <stillframe/base/ids.hpp>

#include "base/pool.hpp"

#include <span>
#include <unordered_map>
#include <vector>

namespace stillframe {

/// Something that a few objects have, such as a camera's lens, in the order that it was given.
template <class Value>
class Components {
public:
    struct Entry {
        ObjectId object;
        Value value;
    };

    /// Does nothing if the object has one already, or if it throws.
    void add(ObjectId object, Value value) {
        if (entries_.size() > 2 * positions_.size()) {
            compact();
        }
        make_room(entries_, entries_.size() + 1);
        if (positions_.try_emplace(object.index, entries_.size()).second) {
            entries_.push_back({object, std::move(value)});
        }
    }

    [[nodiscard]] const Value* find(ObjectId object) const {
        const auto found = positions_.find(object.index);
        const bool held = found != positions_.end() && entries_[found->second].object == object;
        return held ? &entries_[found->second].value : nullptr;
    }
    /// The object must have one.
    [[nodiscard]] Value& at(ObjectId object) { return entries_[positions_.at(object.index)].value; }

    void remove(ObjectId object) {
        if (const auto found = positions_.find(object.index); found != positions_.end()) {
            entries_[found->second].object = {};
            positions_.erase(found);
        }
    }

    /// Closes the gaps that `remove` left, all in one pass.
    void compact() {
        if (entries_.size() != positions_.size()) {
            std::erase_if(entries_, [](const Entry& entry) { return !entry.object; });
            for (std::size_t i = 0; i < entries_.size(); ++i) {
                positions_[entries_[i].object.index] = i;
            }
        }
    }

    /// With no gaps after `compact`.
    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

private:
    std::vector<Entry> entries_;
    std::unordered_map<std::uint32_t, std::size_t> positions_;
};

} // namespace stillframe
