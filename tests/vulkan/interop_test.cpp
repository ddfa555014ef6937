#include "fixture.hpp"

#include "vulkan/device/device_image.hpp"
#include "vulkan/device/queue.hpp"

#include <stillframe/vulkan/interop.hpp>

#include <glm/gtc/packing.hpp>

namespace stillframe::test {
namespace {

namespace vk = vulkan::vk;

/// Plays a host, with a device and an image that the renderer did not make.
struct Host {
    explicit Host(vk::Format format)
        : image(device, {{64, 64}, format, vulkan::copied_attachment}),
          renderer(ok(vulkan::adopt_device({.instance = device.instance(),
                                            .physical_device = device.physical(),
                                            .device = *device.handle(),
                                            .queue = device.queue(),
                                            .queue_family = device.queue_family()}))) {}

    [[nodiscard]] vulkan::HostImage handles() const {
        return {.image = image.image(),
                .view = image.view(),
                .format = static_cast<VkFormat>(image.desc().format),
                .size = image.desc().size,
                .layout_after = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    }

    /// In a submission of the host's own, with no barrier before it.
    template <class Texel>
    Texel middle_texel() {
        const auto pool =
            device.handle().createCommandPool({.queueFamilyIndex = device.queue_family()});
        const vk::CommandBuffer commands =
            (*device.handle())
                .allocateCommandBuffers({.commandPool = *pool, .commandBufferCount = 1})[0];
        const vulkan::Allocation texel = device.memory().allocate(vulkan::MemoryUse::Readback, 16);
        commands.begin(vk::CommandBufferBeginInfo{});
        image.copy_out(commands, vulkan::area_of({1, 1}, {32, 32}), texel, 0);
        vulkan::barrier(commands, vulkan::use::copy_destination, vulkan::use::host);
        commands.end();
        queue.submit(commands, {});
        queue.wait(queue.submitted());
        texel.invalidate();
        return texel.as<Texel>(0, 1)[0];
    }

    vulkan::Device device{validated().device, {}};
    vulkan::Queue queue{device};
    vulkan::DeviceImage image;
    vulkan::Renderer renderer;
};

template <class Texel>
Texel drawn_into(vk::Format format) {
    Studio studio;
    studio.add(quad(), unlit({1, 0.2F, 0, 1}));
    Host host(format);
    const vulkan::ImageRef target = ok(vulkan::wrap_image(host.renderer, host.handles()));
    ok(host.renderer.draw(studio.frame(), {{studio.camera, target}}));
    return host.middle_texel<Texel>();
}

TEST(Interop, AHostsImageGetsTheSameColourWhateverItsFormat) {
    EXPECT_TRUE(near(drawn_into<glm::u8vec4>(vk::Format::eB8G8R8A8Unorm), {0, 124, 255, 255}, 1));
    EXPECT_TRUE(near(drawn_into<glm::u8vec4>(vk::Format::eR8G8B8A8Srgb), {255, 124, 0, 255}, 1));
    EXPECT_TRUE(near(glm::unpackHalf(drawn_into<glm::u16vec4>(vk::Format::eR16G16B16A16Sfloat)),
                     {1, 0.2F, 0, 1}));
}

TEST(Interop, AFrameWaitsForTheHostsSemaphoreSignalsAnotherAndKeepsItsImageMeanwhile) {
    Studio studio;
    Host host(vk::Format::eR8G8B8A8Unorm);
    const vk::raii::Semaphore acquired = vulkan::make_timeline(host.device);
    const vk::raii::Semaphore drawn = vulkan::make_timeline(host.device);
    const VkSemaphoreSubmitInfo wait = vk::SemaphoreSubmitInfo{
        .semaphore = *acquired, .value = 1, .stageMask = vulkan::Stage::eAllCommands};
    const VkSemaphoreSubmitInfo signal = vk::SemaphoreSubmitInfo{
        .semaphore = *drawn, .value = 7, .stageMask = vulkan::Stage::eAllCommands};
    vulkan::HostImage handles = host.handles();
    handles.owner = std::make_shared<int>();
    const std::weak_ptr<const void> owner = handles.owner;

    ok(vulkan::draw(host.renderer, studio.frame(),
                    {{studio.camera, ok(vulkan::wrap_image(host.renderer, handles))}},
                    {{&wait, 1}, {&signal, 1}}));
    handles = {};
    ok(host.renderer.poll());
    EXPECT_EQ(host.renderer.figures().completed_fence, 0U);
    EXPECT_FALSE(owner.expired());

    host.device.handle().signalSemaphore({.semaphore = *acquired, .value = 1});
    ok(host.renderer.wait_idle());
    host.device.queue().waitIdle();
    EXPECT_EQ(drawn.getCounterValue(), 7U);
    EXPECT_TRUE(owner.expired());
}

TEST(Interop, HandlesAndFormatsThatCannotWorkAreRefused) {
    EXPECT_TRUE(fails(vulkan::adopt_device({}), ErrorCode::InvalidArgument, "instance"));
    Host host(vk::Format::eR32Uint);
    EXPECT_TRUE(fails(vulkan::wrap_image(host.renderer, host.handles()), ErrorCode::Unsupported,
                      "R32Uint"));
    EXPECT_TRUE(
        fails(vulkan::wrap_image(host.renderer, {.size = {1, 1}}), ErrorCode::InvalidArgument));
}

TEST(Interop, AQueueHasNoGateUntilADelayOrAHoldIsAskedFor) {
    const vulkan::Device device(validated().device, {});
    vulkan::Queue delayed(device);
    delayed.set_delay({});
    delayed.hold_after(vulkan::QueueGate::no_limit);
    delayed.wait(0);
    delayed.settle();
    EXPECT_FALSE(delayed.has_gate());
    delayed.set_delay(std::chrono::milliseconds(1));
    EXPECT_TRUE(delayed.has_gate());

    vulkan::Queue held(device);
    held.hold_after(0);
    EXPECT_TRUE(held.has_gate());
}

} // namespace
} // namespace stillframe::test
