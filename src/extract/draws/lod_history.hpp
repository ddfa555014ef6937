#pragma once

#include "scene/objects/item.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

namespace stillframe {

/// One number for each item that levels of detail have lately been chosen for, and zero for the
/// rest. It is paged, so its memory follows what is seen and not the size of the scene.
class LodHistory {
public:
    /// Tells it from every other history. It is not zero.
    [[nodiscard]] std::uint64_t identity() const { return identity_; }

    /// Call it once a frame, with one more than the highest object index.
    void next_frame(std::size_t object_limit);
    /// Says about how many items are in view, whether or not they are looked up.
    void note_in_view(std::size_t items) { most_in_view_ = std::max(most_in_view_, items); }

    /// Good until the next call.
    [[nodiscard]] std::uint32_t& of(Item item) {
        const bool is_part = item.part != no_index;
        std::uint32_t& place = is_part ? place_of_part(item) : directory_[item.object / run];
        if (place == no_index) [[unlikely]] {
            place = add_run();
        }
        return runs_[place][(is_part ? item.part : item.object) % run];
    }

    [[nodiscard]] std::size_t bytes() const {
        return directory_.capacity() * sizeof(std::uint32_t) + runs_.capacity() * sizeof(Run);
    }

private:
    static constexpr std::size_t run = 256;
    using Run = std::array<std::uint32_t, run>;

    [[nodiscard]] std::uint32_t& place_of_part(Item item);
    [[nodiscard]] std::uint32_t add_run();

    std::uint64_t identity_ = detail::next_identity();
    std::vector<std::uint32_t> directory_;
    std::unordered_map<std::uint64_t, std::uint32_t> part_directory_;
    std::vector<Run> runs_;
    std::size_t most_in_view_ = 0;
    std::uint32_t frames_ = 0;
};

} // namespace stillframe
