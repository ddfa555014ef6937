#pragma once

#include "vulkan/device/query_results.hpp"

#include <vector>

namespace stillframe::vulkan {

/// The figure that a stretch of the device's time goes to.
using TimedPass = double DeviceTimes::*;

/// Divides one submission's time on the device among its passes, with a timestamp between each two.
class PassTimer {
public:
    /// The cameras that share a stretch, by position among the submission's.
    struct Cameras {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    explicit PassTimer(const Device& device) : device_(device) {}

    /// The time until now is not the submission's. Outside a render pass.
    void start(vk::CommandBuffer commands) { lap(commands, nullptr); }
    /// Whose the following laps are.
    void charge(Cameras cameras) { cameras_ = cameras; }
    /// The time since the last call was that pass's. Outside a render pass.
    void lap(vk::CommandBuffer commands, TimedPass pass);
    /// The same inside a render pass, where only a few may come in a row.
    void lap_within(vk::CommandBuffer commands, TimedPass pass);
    /// After the last lap.
    void finish(vk::CommandBuffer commands);

    /// Once the fence has completed: adds each stretch to its pass, and to its cameras.
    void add_to(DeviceTimes& times, std::span<DeviceFigures> cameras) const;
    void clear();

private:
    struct Lap {
        TimedPass pass;
        Cameras cameras;
    };

    const Device& device_;
    std::vector<vk::raii::QueryPool> pools_;
    std::size_t pools_reset_ = 0;
    std::vector<Lap> laps_;
    Cameras cameras_;
    QueryResults ticks_;
};

} // namespace stillframe::vulkan
