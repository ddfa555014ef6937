#include "extract/answers/camera_history.hpp"

#include <algorithm>

namespace stillframe {

bool OcclusionGovernor::is_active(std::uint64_t camera_revision) {
    if (std::exchange(camera_revision_, camera_revision) != camera_revision) {
        // A camera that is revised in every frame, as in a zoom, can never use a result.
        if (std::exchange(frames_unrevised_, 0) >= shortest_shot) {
            *this = {};
            camera_revision_ = camera_revision;
        }
    }
    frames_unrevised_ = std::min(frames_unrevised_ + 1, shortest_shot);
    if (cooldown_left_ > 0) {
        --cooldown_left_;
        return false;
    }
    return true;
}

void OcclusionGovernor::record(std::uint64_t saved, std::uint64_t spent, std::uint32_t latency) {
    if (++active_frames_ <= latency) {
        return;
    }
    gain_ += static_cast<std::int64_t>(saved) - static_cast<std::int64_t>(spent);
    if ((active_frames_ - latency) % frames_per_verdict != 0) {
        return;
    }
    if (std::exchange(gain_, 0) > 0) {
        next_cooldown_ = shortest_cooldown;
    } else {
        cooldown_left_ =
            std::exchange(next_cooldown_, std::min(2 * next_cooldown_, longest_cooldown));
        active_frames_ = 0;
    }
}

} // namespace stillframe
