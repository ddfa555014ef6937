#include "vulkan/frame/submission.hpp"

namespace stillframe::vulkan {

Submission::Submission(const DeviceRef& device, Queue& queue, const Bindings& bindings)
    : pool(device->allocating().createCommandPool(
          {.flags = vk::CommandPoolCreateFlagBits::eTransient,
           .queueFamilyIndex = device->queue_family()})),
      commands((*device->handle())
                   .allocateCommandBuffers({.commandPool = *pool, .commandBufferCount = 1})[0]),
      sets(*device, bindings), queries(*device), timer(*device), readbacks(device),
      staging(*device, queue, pool, commands, timer) {}

void Submission::begin(std::uint64_t fence) {
    id = {.fence = fence, .slot = no_index};
    triangles = 0;
    staging.begin();
}

void Submission::end() const {
    barrier(commands, use::copy_destination | use::compute, use::host);
    commands.end();
}

std::vector<Readback> Submission::finish(DeviceTimes& times) {
    // Even an empty answer says that the frame was drawn, which ends the picks that it passed over.
    reply.occlusion(0, {});
    timer.add_to(times, queries.figures());
    queries.answer(reply);
    readbacks.answer(reply);
    std::vector<Readback> ready = readbacks.take();

    pool.reset();
    sets.trim();
    queries.clear();
    timer.clear();
    readbacks.clear();
    staging.clear();
    kept.clear();
    reply = {};
    return ready;
}

} // namespace stillframe::vulkan
