#include <stillframe/vulkan/interop.hpp>

#include "vulkan/backend.hpp"
#include "vulkan/device/device_needs.hpp"
#include "vulkan/resources/target_image.hpp"

namespace stillframe::vulkan {

Result<Renderer> adopt_device(const HostDevice& host, const RendererSettings& settings) {
    return attempt([&] {
        or_raise(check_host(host));
        return Backend::make_renderer(std::make_shared<Device>(host), settings);
    });
}

Result<ImageRef> wrap_image(Renderer& renderer, const HostImage& image) {
    return attempt([&]() -> ImageRef {
        return std::make_shared<TargetImage>(Backend::of(renderer).device(), image);
    });
}

Result<> draw(Renderer& renderer, const Snapshot& frame, const Outputs& outputs,
              const HostSemaphores& semaphores) {
    return Backend::of(renderer).draw(frame, outputs, semaphores);
}

VkSemaphore timeline(const Renderer& renderer) {
    return Backend::of(renderer).queue().timeline();
}

} // namespace stillframe::vulkan
