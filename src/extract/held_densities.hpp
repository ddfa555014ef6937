#pragma once

#include <stillframe/base/ids.hpp>

#include <array>
#include <vector>

namespace stillframe {

/// One number for each object that a camera has lately chosen detail for, and zero for the rest. It
/// is paged by handle, so its memory follows what the camera sees and not the size of the scene.
class HeldDensities {
public:
    /// Call it before a frame's look-ups, with one more than the highest object index.
    void next_frame(std::size_t object_limit);

    /// Good until the next call.
    [[nodiscard]] std::uint32_t& of(std::uint32_t object) {
        std::uint32_t& place = directory_[object / run];
        if (place == no_index) [[unlikely]] {
            place = add_run();
        }
        runs_[place].used = true;
        return runs_[place].values[object % run];
    }

    [[nodiscard]] std::size_t bytes() const {
        return directory_.capacity() * sizeof(std::uint32_t) + runs_.capacity() * sizeof(Run);
    }

private:
    static constexpr std::size_t run = 256;

    struct Run {
        bool used = false;
        std::array<std::uint32_t, run> values{};
    };

    [[nodiscard]] std::uint32_t add_run();
    void drop_idle_runs();

    std::vector<std::uint32_t> directory_;
    std::vector<Run> runs_;
    std::uint32_t frames_ = 0;
};

} // namespace stillframe
