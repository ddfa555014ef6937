#pragma once

#include "vulkan/frame/queries.hpp"
#include "vulkan/frame/readbacks.hpp"
#include "vulkan/pipelines/descriptor_sets.hpp"
#include "vulkan/resources/staging.hpp"

namespace stillframe::vulkan {

/// One command buffer, and all that must last until the device has finished it. It holds nothing of
/// the snapshot but the reply. Its pools serve one submission after another.
struct Submission {
    Submission(const DeviceRef& device, Queue& queue, const Bindings& bindings);
    Submission(const Submission&) = delete;

    void begin(std::uint64_t fence);
    /// Makes all that it writes visible to the host, and closes the command buffer.
    void end() const;
    /// Once its fence has completed: posts its answers, adds its times, gives its read-backs, and
    /// lets all else go.
    [[nodiscard]] std::vector<Readback> finish(DeviceTimes& times);

    vk::raii::CommandPool pool;
    vk::CommandBuffer commands;
    DescriptorSets sets;
    Queries queries;
    PassTimer timer;
    Readbacks readbacks;
    Staging staging;
    std::vector<std::shared_ptr<const void>> kept;
    std::uint64_t triangles = 0; ///< At least this many are drawn, in all of its passes.
    Reply reply;
    FrameInFlight id;
};

} // namespace stillframe::vulkan
