#include "dry_renderer.hpp"

#include "trial.hpp"

#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <span>

namespace {

bool is_dry = false;
VkQueue last_queue = VK_NULL_HANDLE;

} // namespace

// The renderer calls the loader that it is linked to, so the program's own definition comes first.
// Semaphores pass through, and so frames still finish.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" VKAPI_ATTR VkResult VKAPI_CALL vkQueueSubmit2(VkQueue queue, uint32_t submitCount,
                                                         const VkSubmitInfo2* pSubmits,
                                                         VkFence fence) {
    static const auto submit =
        reinterpret_cast<PFN_vkQueueSubmit2>(dlsym(RTLD_NEXT, "vkQueueSubmit2"));
    if (!is_dry) {
        return submit(queue, submitCount, pSubmits, fence);
    }
    last_queue = queue;
    for (VkSubmitInfo2 batch : std::span(pSubmits, submitCount)) {
        batch.commandBufferInfoCount = 0;
        if (const VkResult result = submit(queue, 1, &batch, VK_NULL_HANDLE);
            result != VK_SUCCESS) {
            return result;
        }
    }
    return fence != VK_NULL_HANDLE ? submit(queue, 0, nullptr, fence) : VK_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)

namespace stillframe::bench {

// It stands for a GPU, for which the host drops no triangles.
DryRenderer::DryRenderer()
    : renderer_(must(vulkan::Renderer::create({.drop_idle_triangles = false}))) {}

void DryRenderer::show(CameraId camera, Extent size) {
    outputs_.push_back({.camera = camera, .target = must(renderer_.create_image(size))});
}

void DryRenderer::draw(const Snapshot& frame) {
    last_queue = VK_NULL_HANDLE;
    is_dry = true;
    must(renderer_.draw(frame, outputs_));
    is_dry = false;
    require(last_queue != VK_NULL_HANDLE, "the renderer did not submit through vkQueueSubmit2");
}

void DryRenderer::wait_for_device() const {
    require(vkQueueWaitIdle(last_queue) == VK_SUCCESS, "the device did not finish the frame");
}

} // namespace stillframe::bench
