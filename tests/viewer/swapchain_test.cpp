// The library's swapchain, on real windows. It is tested here, since this program has a display.

#include "cli/validation_log.hpp"
#include "display_pixel.hpp"
#include "support/stage.hpp"
#include "viewer/window.hpp"
#include "vulkan/device/probes.hpp"
#include "vulkan/window/surface_choices.hpp"
#include "window_system.hpp"

#include <stillframe/publish/frame_queue.hpp>
#include <stillframe/vulkan/swapchain.hpp>

#include <SDL.h>
#include <SDL_vulkan.h>

#include <array>
#include <future>

namespace stillframe::test {
namespace {

namespace vk = vulkan::vk;

Camera painted(Extent size, const glm::vec3& color) {
    return {.size = size, .style = {.background = Background::Color, .background_color = color}};
}

class Presenting : public testing::Test {
protected:
    void TearDown() override {
        swapchain.reset();
        ok(log.verdict());
    }

    [[nodiscard]] vulkan::HostWindow host() const {
        return {std::bind_front(SDL_Vulkan_CreateSurface, window.handle())};
    }
    [[nodiscard]] vulkan::RendererSettings settings() {
        return {.device = {.validate = true, .on_message = [this](auto text) { log.add(text); }},
                .samples = 1};
    }
    void open() { swapchain = ok(vulkan::Swapchain::create(host(), settings())); }

    void resize_window(Extent size) const {
        SDL_SetWindowSize(window.handle(), static_cast<int>(size.width),
                          static_cast<int>(size.height));
        SDL_PumpEvents();
        ASSERT_EQ(window.pixels(), size);
    }
    [[nodiscard]] Snapshot seal(Extent size) {
        ok(stage.scene.set_camera(stage.camera, painted(size, {1, 0, 0})));
        return stage.seal();
    }
    [[nodiscard]] vulkan::Outputs outputs() const { return {{stage.camera, swapchain->target()}}; }
    [[nodiscard]] Result<bool> draw() {
        return swapchain->draw(seal(swapchain->size()), outputs());
    }
    /// A frame is on the display once its image has been acquired again.
    void show(const vulkan::Outputs& all) {
        for (int frame = 0; frame < 8; ++frame) {
            ASSERT_TRUE(ok(swapchain->draw(stage.seal(), all)));
        }
    }
    [[nodiscard]] std::uint32_t pixel(int x, int y) const {
        glm::ivec2 corner{0};
        SDL_GetWindowPosition(window.handle(), &corner.x, &corner.y);
        return display_pixel(corner.x + x, corner.y + y);
    }

    WindowSystem system{{}};
    app::ValidationLog log;
    app::Window window = ok(app::Window::open({64, 48}));
    Stage stage;
    std::optional<vulkan::Swapchain> swapchain;
};

TEST_F(Presenting, SeveralOutputsShareTheWindowAndWhatTheyLeaveIsCleared) {
    open();
    ASSERT_EQ(swapchain->size(), (Extent{64, 48}));
    ok(stage.scene.set_camera(stage.camera, painted({60, 48}, {1, 0, 0})));
    const CameraId inset = ok(stage.scene.add_camera(painted({8, 8}, {0, 0.2158605F, 1})));
    show({{stage.camera, swapchain->target()},
          {.camera = inset, .read = {.color = true}},
          {inset, swapchain->target(), {16, 4}}});
    EXPECT_EQ(pixel(15, 4), 0xff0000U);
    EXPECT_EQ(pixel(16, 4), 0x0080ffU);
    EXPECT_EQ(pixel(59, 47), 0xff0000U);
    EXPECT_EQ(pixel(60, 47), 0U);
    EXPECT_EQ(system.presented, 8);

    EXPECT_TRUE(ok(swapchain->draw(stage.seal(), {{.camera = inset, .read = {.color = true}}})));
    EXPECT_EQ(system.presented, 8) << "that frame had nothing for the window";
    ok(swapchain->renderer().wait_idle());
    const std::vector<vulkan::Readback> kept = swapchain->renderer().take_readbacks();
    swapchain.reset();
    ASSERT_EQ(kept.size(), 9U);
    EXPECT_EQ(kept.back().rgba[1], 0x80);
}

TEST_F(Presenting, AHudIsLaidOverTheSceneWhetherOrNotTheImagesCanBeCopied) {
    ok(stage.scene.set_camera(stage.camera, painted({64, 48}, {1, 0, 0})));
    const CameraId hud = ok(stage.scene.add_camera({.projection = Orthographic{.height = 4},
                                                    .size = {64, 48},
                                                    .layers = 2,
                                                    .style = {.shading = Shading::BaseColor}},
                                                   {.position = {0, 0, 20}}));
    ObjectDesc badge = stage.cube_at({0, 0, 10});
    badge.appearance.material = ok(stage.scene.add_material(ok(
        make_material({.base_color = {0, 0, 1, 0.5F}, .surface = {.alpha = AlphaMode::Blend}}))));
    badge.settings.layers = 2;
    ok(stage.scene.create(badge));

    for (const bool copyable : {true, false}) {
        swapchain.reset();
        system.quirks.copyable = copyable;
        open();
        show({{stage.camera, swapchain->target()},
              {.camera = hud, .target = swapchain->target(), .over = true}});
        EXPECT_EQ(pixel(2, 2), 0xff0000U);
        // Half is 0xbc when it is mixed in linear light, and 0x80 when it is mixed in sRGB.
        const std::uint32_t mixed = pixel(32, 24);
        EXPECT_NEAR(mixed >> 16, copyable ? 0xbc : 0x80, 1);
        EXPECT_NEAR(mixed & 0xffff, copyable ? 0xbc : 0x80, 1);
    }
}

TEST_F(Presenting, AWarmUpForTheWindowLeavesItsFirstFrameNothingToCompile) {
    open();
    stage.add_cube({0, 0, -3});
    ok(swapchain->renderer().warm_up(seal(swapchain->size()), outputs()));
    const auto pipelines = swapchain->renderer().figures().pipelines;
    EXPECT_EQ(system.presented, 0);
    EXPECT_TRUE(ok(draw()));
    EXPECT_EQ(swapchain->renderer().figures().pipelines, pipelines);
}

TEST_F(Presenting, AFrameForTheOldSizeOrAMinimisedWindowIsDropped) {
    open();
    for (const Extent size : {Extent{80, 40}, Extent{0, 0}, Extent{64, 48}}) {
        const vulkan::Outputs old = outputs();
        if (size != Extent{}) {
            resize_window(size);
        }
        EXPECT_EQ(swapchain->resize(size), size);
        EXPECT_FALSE(ok(swapchain->draw(seal({8, 8}), old)));
        const vulkan::Outputs fresh = outputs();
        swapchain->resize(size);
        EXPECT_EQ(ok(swapchain->draw(seal({8, 8}), fresh)), size != Extent{});
    }
    EXPECT_EQ(system.presented, 2);
}

TEST_F(Presenting, TheSurfacesOwnSizeOverrulesTheOneThatWasReported) {
    open();
    EXPECT_EQ(swapchain->resize({32, 24}), (Extent{32, 24}));
    EXPECT_FALSE(ok(draw()));
    EXPECT_EQ(swapchain->resize({32, 24}), (Extent{64, 48}));
    EXPECT_TRUE(ok(draw()));

    // A surface that leaves its size to the program still has limits.
    system.quirks.extent = {0xffffffff, 0xffffffff};
    swapchain->resize({500, 500});
    EXPECT_FALSE(ok(draw()));
    EXPECT_EQ(swapchain->size(), (Extent{64, 48}));
}

TEST_F(Presenting, ASurfaceWithNoPixelsDropsFramesUntilItComesBackUnannounced) {
    open();
    EXPECT_TRUE(ok(draw()));
    system.quirks = {.extent = VkExtent2D{0, 0}, .next_acquire = VK_ERROR_OUT_OF_DATE_KHR};
    EXPECT_FALSE(ok(draw()));
    EXPECT_FALSE(ok(draw()));
    system.quirks = {};
    EXPECT_TRUE(ok(draw()));
    EXPECT_EQ(system.presented, 2);
}

TEST_F(Presenting, AChainIsMadeAgainOnlyWhenItIsOutdatedOrVsyncChanges) {
    open();
    const auto draw_twice = [&] { return ok(draw()) && ok(draw()); };
    EXPECT_TRUE(draw_twice());
    int chains = 1;
    for (VkResult* next : {&system.quirks.next_acquire, &system.quirks.next_present}) {
        for (const VkResult result : {VK_SUBOPTIMAL_KHR, VK_ERROR_OUT_OF_DATE_KHR}) {
            *next = result;
            EXPECT_TRUE(draw_twice());
            EXPECT_EQ(system.chains, ++chains);
        }
    }
    swapchain->set_vsync(false);
    EXPECT_TRUE(draw_twice());
    EXPECT_EQ(system.chains, ++chains);
    EXPECT_EQ(system.presented, 12);
}

TEST_F(Presenting, ADelayedFrameIsPresentedOnlyOnceItIsLetThrough) {
    open();
    vulkan::Renderer& renderer = swapchain->renderer();
    vulkan::hold_queue_after(renderer, 0);
    auto drawn = std::async(std::launch::async, [&] { return draw(); });
    const auto has_ended = [&] {
        return drawn.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
    };
    while (renderer.figures().submitted_fence == 0 && !has_ended()) {
    }
    EXPECT_FALSE(has_ended());
    EXPECT_EQ(system.presented, 0);
    vulkan::release_queue(renderer);
    EXPECT_TRUE(ok(drawn.get()));

    renderer.set_device_delay(std::chrono::milliseconds(5));
    for (int frame = 0; frame < 2; ++frame) {
        EXPECT_TRUE(ok(draw()));
    }
    EXPECT_EQ(system.presented, 3);
}

TEST_F(Presenting, ARenderThreadKeepsUpWithAWindowThatIsBeingDragged) {
    open();
    Publisher publisher(stage.preparer.id(), *swapchain);
    FrameQueue queue(publisher, {.capacity = 2});
    auto thread = std::async(std::launch::async, [&] {
        std::optional<Outcome> last;
        while (std::optional<Outcome> outcome = queue.publish_next()) {
            EXPECT_TRUE(outcome->completed() || outcome->error->code == ErrorCode::StaleTarget);
            last = std::move(outcome);
        }
        return last.value().completed();
    });
    for (std::uint32_t frame = 0; frame < 40; ++frame) {
        resize_window({64 + 4 * std::min(frame / 4, 7U), 48});
        const Snapshot sealed = seal(swapchain->resize(window.pixels()));
        EXPECT_TRUE(queue.push(sealed, outputs()));
    }
    queue.close();
    EXPECT_TRUE(thread.get());
    EXPECT_EQ(pixel(91, 47), 0xff0000U);
}

TEST_F(Presenting, MistakesAndLossesAreReportedByName) {
    EXPECT_TRUE(fails(vulkan::Swapchain::create({}), ErrorCode::InvalidArgument, "create_surface"));
    EXPECT_TRUE(fails(vulkan::Swapchain::create({[](VkInstance, VkSurfaceKHR*) {}}, settings()),
                      ErrorCode::NoDevice, "no surface"));
    EXPECT_TRUE(fails(vulkan::Swapchain::create({host().create_surface, {"VK_NO_such_surface"}}),
                      ErrorCode::NoDevice, "VK_NO_such_surface"));
    system.quirks.presents = false;
    EXPECT_TRUE(fails(vulkan::Swapchain::create(host(), settings()), ErrorCode::NoDevice,
                      "cannot show on this display"));
    system.quirks = {};

    open();
    EXPECT_TRUE(fails(swapchain->draw(seal({65, 48}), outputs()), ErrorCode::StaleTarget, "fit"));
    EXPECT_TRUE(fails(swapchain->renderer().draw(seal({8, 8}), outputs()),
                      ErrorCode::InvalidArgument, "Swapchain"));
    EXPECT_TRUE(fails(swapchain->consume(seal({8, 8}), outputs(), {}), ErrorCode::InvalidArgument,
                      "preflight"));
    system.quirks.next_acquire = VK_ERROR_SURFACE_LOST_KHR;
    EXPECT_TRUE(fails(draw(), ErrorCode::NoDevice, "surface is gone"));
    EXPECT_TRUE(ok(draw()));
    system.quirks.next_present = VK_ERROR_DEVICE_LOST;
    EXPECT_TRUE(fails(draw(), ErrorCode::DeviceLost));
    EXPECT_TRUE(fails(swapchain->renderer().poll(), ErrorCode::DeviceLost));
}

TEST_F(Presenting, AHostLendsItsOwnDeviceAndSurfaceAndGetsThemBack) {
    std::array<const char*, 8> extensions{};
    unsigned count = extensions.size();
    SDL_Vulkan_GetInstanceExtensions(window.handle(), &count, extensions.data());
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_3};
    vulkan::HostDevice own{
        ok(vulkan::create_instance({.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application,
                                    .enabledExtensionCount = count,
                                    .ppEnabledExtensionNames = extensions.data()}))};
    own.physical_device = ok(vulkan::choose_device(own.instance));
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    host().create_surface(own.instance, &surface);
    const auto open_device = [&](std::span<const char* const> enabled) {
        own.device =
            ok(vulkan::create_device(own.physical_device, {&own.queue_family, 1}, enabled));
        vkGetDeviceQueue(own.device, own.queue_family, 0, &own.queue);
    };

    open_device({});
    EXPECT_TRUE(fails(vulkan::Swapchain::adopt(own, surface), ErrorCode::InvalidArgument,
                      VK_KHR_SWAPCHAIN_EXTENSION_NAME));
    vkDestroyDevice(own.device, nullptr);

    open_device(std::array<const char*, 1>{VK_KHR_SWAPCHAIN_EXTENSION_NAME});
    swapchain = ok(vulkan::Swapchain::adopt(own, surface, {.samples = 1}));
    ok(stage.scene.set_camera(stage.camera, painted({64, 48}, {0, 1, 0})));
    show(outputs());
    EXPECT_EQ(pixel(63, 47), 0x00ff00U);
    swapchain.reset();
    vkDestroyDevice(own.device, nullptr);
    vkDestroySurfaceKHR(own.instance, surface, nullptr);
    vkDestroyInstance(own.instance, nullptr);
}

TEST(TurnedDisplay, TheWindowSystemTurnsThePictureWhereverItCan) {
    using Turn = vk::SurfaceTransformFlagBitsKHR;
    EXPECT_EQ(vulkan::choose_transform({.supportedTransforms = Turn::eIdentity | Turn::eRotate90,
                                        .currentTransform = Turn::eRotate90}),
              Turn::eIdentity);
    EXPECT_EQ(vulkan::choose_transform(
                  {.supportedTransforms = Turn::eRotate90, .currentTransform = Turn::eRotate90}),
              Turn::eRotate90);
}

TEST(QueueChoice, OneFamilyIsPreferredAndASeparateOneForPresentingIsFound) {
    using vulkan::choose_families;
    using vulkan::QueueFamilies;
    constexpr vulkan::FamilyAbilities draws{.draws = true};
    constexpr vulkan::FamilyAbilities presents{.presents = true};
    constexpr vulkan::FamilyAbilities both{true, true};
    EXPECT_EQ(choose_families(std::array{draws, presents, both}), (QueueFamilies{2, 2}));
    EXPECT_EQ(choose_families(std::array{presents, draws}), (QueueFamilies{1, 0}));
    EXPECT_EQ(choose_families(std::array{draws, draws}), std::nullopt);
}

TEST(SurfaceChoice, VsyncGoesOnlyWhereThereIsAnotherModeAndTheColoursStayInSrgb) {
    using Mode = vk::PresentModeKHR;
    const std::array modes{Mode::eFifo, Mode::eMailbox, Mode::eImmediate};
    EXPECT_EQ(vulkan::choose_present_mode(modes, true), Mode::eFifo);
    EXPECT_EQ(vulkan::choose_present_mode(modes, false), Mode::eImmediate);
    EXPECT_EQ(vulkan::choose_present_mode({modes.data(), 2}, false), Mode::eMailbox);
    EXPECT_EQ(vulkan::choose_present_mode({modes.data(), 1}, false), Mode::eFifo);

    const std::array<vk::SurfaceFormatKHR, 3> formats{
        {{vk::Format::eB8G8R8A8Unorm, vk::ColorSpaceKHR::eDisplayP3NonlinearEXT},
         {vk::Format::eR5G6B5UnormPack16},
         {vk::Format::eB8G8R8A8Srgb}}};
    EXPECT_EQ(vulkan::choose_format(formats).format, vk::Format::eB8G8R8A8Srgb);
}

} // namespace
} // namespace stillframe::test
