#include "vulkan/device/pass_timer.hpp"

#include <algorithm>

namespace stillframe::vulkan {
namespace {

constexpr std::uint32_t timestamps_per_pool = 32;
/// A pool cannot be reset inside a render pass, so this many timestamps are kept ready.
constexpr std::size_t most_laps_within = 4;

} // namespace

void PassTimer::lap(vk::CommandBuffer commands, TimedPass pass) {
    if (device_.limits().timestamp_bits > 0 &&
        laps_.size() + most_laps_within >= pools_reset_ * timestamps_per_pool) {
        if (pools_reset_ == pools_.size()) {
            pools_.push_back(device_.allocating().createQueryPool(
                {.queryType = vk::QueryType::eTimestamp, .queryCount = timestamps_per_pool}));
        }
        commands.resetQueryPool(*pools_[pools_reset_++], 0, timestamps_per_pool);
    }
    lap_within(commands, pass);
}

void PassTimer::lap_within(vk::CommandBuffer commands, TimedPass pass) {
    if (const std::uint32_t next = count_of(laps_); next < pools_reset_ * timestamps_per_pool) {
        laps_.push_back({pass, cameras_});
        commands.writeTimestamp2(Stage::eAllCommands, *pools_[next / timestamps_per_pool],
                                 next % timestamps_per_pool);
    }
}

void PassTimer::finish(vk::CommandBuffer commands) {
    ticks_.resize(device_, laps_.size());
    for (std::uint32_t first = 0; first < laps_.size(); first += timestamps_per_pool) {
        ticks_.copy(commands, *pools_[first / timestamps_per_pool], 0,
                    std::min(count_of(laps_) - first, timestamps_per_pool), first);
    }
}

void PassTimer::add_to(DeviceTimes& times, std::span<DeviceFigures> cameras) const {
    const std::span<const std::uint64_t> ticks = ticks_.read();
    if (ticks.empty()) {
        return;
    }
    const Limits& limits = device_.limits();
    const std::uint64_t valid = ~std::uint64_t{0} >> (64 - limits.timestamp_bits);
    std::uint64_t latest = ticks[0];
    for (std::size_t i = 1; i < ticks.size(); ++i) {
        // Timestamps wrap, and one in a render pass may be taken before the one recorded ahead of
        // it.
        std::uint64_t elapsed = (ticks[i] - latest) & valid;
        elapsed = elapsed > valid / 2 && laps_[i].pass != nullptr ? 0 : elapsed;
        latest += elapsed;
        if (const Lap& lap = laps_[i]; lap.pass != nullptr) {
            const double milliseconds = static_cast<double>(elapsed) * limits.milliseconds_per_tick;
            times.*lap.pass += milliseconds;
            times.submission += milliseconds;
            for (DeviceFigures& camera : cameras.subspan(lap.cameras.first, lap.cameras.count)) {
                camera.milliseconds += milliseconds / lap.cameras.count;
            }
        }
    }
    ++times.frames;
}

void PassTimer::clear() {
    laps_.clear();
    pools_reset_ = 0;
    cameras_ = {};
    ticks_.resize(device_, 0);
}

} // namespace stillframe::vulkan
