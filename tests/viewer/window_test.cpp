// These open real windows, on whatever display there is.

#include "cli/validation_log.hpp"
#include "display_pixel.hpp"
#include "support/stage.hpp"
#include "viewer/input.hpp"
#include "viewer/render_thread.hpp"
#include "viewer/theme.hpp"
#include "window_system.hpp"

#include <stillframe/publish/frame_queue.hpp>

#include <SDL.h>
#include <gmock/gmock.h>

namespace stillframe::app {
namespace {

using namespace std::chrono_literals;
using test::ok;

/// The viewer's screen behind a queue, which the test publishes from by hand.
struct Showing {
    explicit Showing(ValidationLog& log)
        : screen(ok(Screen::open(
              window, {.device = {.validate = true,
                                  .on_message = [&log](auto message) { log.add(message); }},
                       .samples = 1}))) {
        stage.preparer.set_settings({.occlusion = OcclusionMode::Latent});
        for (int i = 0; i < 40; ++i) {
            stage.add_cube({0, 0, -3.0 - 2 * i}, Mobility::Still);
        }
        screen.swapchain().resize(window.pixels());
    }

    /// With no pixels, the window is hidden.
    void resize_window(Extent size) const {
        if (size == Extent{}) {
            SDL_HideWindow(window.handle());
        } else {
            SDL_ShowWindow(window.handle());
            SDL_SetWindowSize(window.handle(), static_cast<int>(size.width),
                              static_cast<int>(size.height));
        }
        SDL_PumpEvents();
        ASSERT_EQ(window.pixels(), size);
    }
    void resize(Extent size) {
        resize_window(size);
        screen.swapchain().resize(size);
    }

    /// The frame is sealed for the last size that had pixels.
    void push(std::chrono::milliseconds delay = {}, UiFrame panels = {}) {
        if (const Extent size = screen.swapchain().size(); size != Extent{}) {
            ok(stage.scene.set_camera(stage.camera, {.size = {size.width - beside, size.height}}));
        }
        const Snapshot frame = stage.seal();
        ok(queue.push(frame, {screen.lay_out(frame, std::move(panels)), delay}));
    }
    [[nodiscard]] Result<> publish() {
        const Outcome outcome = *queue.publish_next();
        return outcome.error ? Failure(*outcome.error) : Result<>();
    }
    [[nodiscard]] std::vector<Pick> picks() {
        ok(screen.renderer().wait_idle());
        return stage.preparer.take_picks(stage.scene);
    }

    Window window = ok(Window::open({64, 64}));
    UiContext context{1};
    Screen screen;
    test::Stage stage;
    std::uint32_t beside = 0; ///< The width that the stage's camera leaves to another.
    Publisher<Screen> publisher{stage.preparer.id(), screen};
    FrameQueue<Screen> queue{publisher};
};

class InAWindow : public testing::Test {
protected:
    void TearDown() override {
        showing.reset();
        ok(log.verdict());
    }

    ValidationLog log;
    std::optional<Showing> showing{std::in_place, log};
};

TEST_F(InAWindow, AFrameQueuedForAnotherSizeIsReleasedAndDrawingResumes) {
    showing->resize({1920, 1080});
    ok(showing->stage.preparer.request_pick(showing->stage.scene, showing->stage.camera, {0, 0}));
    for (const Extent size : {Extent{1280, 720}, Extent{1, 1}, Extent{0, 0}, Extent{96, 64}}) {
        showing->push();
        showing->resize(size);
        EXPECT_TRUE(test::fails(showing->publish(), ErrorCode::StaleTarget));
        EXPECT_TRUE(showing->picks().empty());
    }
    const OcclusionCounts& tickets = showing->stage.preparer.occlusion_counts();
    EXPECT_GT(tickets.issued, 0U);
    EXPECT_EQ(tickets.returned, tickets.issued);
    EXPECT_EQ(showing->publisher.figures().cancelled, 4U);
    EXPECT_EQ(showing->screen.renderer().figures().upload.in_flight_bytes, 0U);

    showing->push();
    ok(showing->publish());
    EXPECT_EQ(showing->picks().at(0).outcome, PickOutcome::Miss);
}

TEST_F(InAWindow, ItDrawsAtEverySizeDownToOnePixel) {
    for (const Extent size : {Extent{200, 100}, Extent{1, 1}, Extent{1, 90}, Extent{64, 64}}) {
        showing->resize(size);
        for (int frame = 0; frame < 5; ++frame) {
            showing->push();
            ok(showing->publish());
        }
    }
    EXPECT_EQ(showing->screen.renderer().figures().submitted_fence, 20U);
}

TEST_F(InAWindow, AResizeThatTheProducerHasNotHeardOfLosesOnlyThatFrame) {
    showing->push();
    showing->resize_window({80, 40});
    EXPECT_TRUE(test::fails(showing->publish(), ErrorCode::StaleTarget));
    showing->resize({80, 40});
    showing->push();
    ok(showing->publish());
}

TEST_F(InAWindow, HeldFramesPileUpInTheRingAndClosingDoesNotWaitForThem) {
    showing->screen.renderer().set_upload_policy(UploadPolicy::Grow);
    for (int frame = 0; frame < 3; ++frame) {
        showing->push(1h);
        ok(showing->publish());
    }
    const vulkan::RendererFigures figures = showing->screen.renderer().figures();
    EXPECT_EQ(figures.in_flight.size(), 3U);
    EXPECT_EQ(figures.upload.slots_added, 1U);
}

TEST_F(InAWindow, TheRenderThreadWarmsUpWithWhatNoFrameHasShown) {
    test::Stage& stage = showing->stage;
    ok(stage.scene.set_camera(stage.camera, {.size = {64, 64}}));
    ObjectDesc behind = stage.cube_at({0, 0, 50});
    behind.appearance.mesh = ok(stage.scene.add_mesh(test::cube_mesh(2)));
    ok(stage.scene.create(behind));

    Sound sound;
    const auto meshes_after_a_frame = [&](const std::optional<Snapshot>& everything) {
        RenderThread thread(stage.preparer.id(), showing->screen, sound);
        if (everything) {
            thread.warm_up(*everything, nullptr);
        }
        ok(thread.push(stage.seal(), {}, {}, {}));
        ok(thread.finish());
        return showing->screen.renderer().figures().resident_meshes;
    };
    const std::size_t shown = meshes_after_a_frame(std::nullopt);
    EXPECT_EQ(meshes_after_a_frame(ok(Preparer().prepare(stage.scene, {.whole_scene = true}))),
              shown + 1);
}

TEST_F(InAWindow, AClickBetweenTwoSlowFramesLandsWhereItWasMade) {
    const auto post = [](SDL_Event event) { SDL_PushEvent(&event); };
    const auto button = [](SDL_EventType type, Uint8 state) {
        return SDL_Event{
            .button = {.type = type, .button = SDL_BUTTON_LEFT, .state = state, .x = 10, .y = 20}};
    };
    post(button(SDL_MOUSEBUTTONDOWN, SDL_PRESSED));
    post(button(SDL_MOUSEBUTTONUP, SDL_RELEASED));
    post({.motion = {.type = SDL_MOUSEMOTION, .x = 30, .y = 30}});
    post({.drop = {.type = SDL_DROPFILE, .file = SDL_strdup("a b/ü.glb")}});

    Input input;
    EXPECT_EQ(input.poll().dropped, "a b/ü.glb");
    ImGui::GetIO().DisplaySize = {128, 128};
    std::vector<glm::uvec2> clicks;
    for (int frame = 0; frame < 5; ++frame) {
        input.feed_ui(2);
        ImGui::NewFrame();
        const Pointing pointing = Input::pointing({128, 128});
        EXPECT_EQ(pointing.gesture, Gesture{});
        if (pointing.click) {
            clicks.push_back(*pointing.click);
        }
        ImGui::EndFrame();
    }
    EXPECT_EQ(clicks, (std::vector{glm::uvec2{20, 40}}));
}

TEST_F(InAWindow, TheUiIsBlendedAndClippedAsItWasLaidOutThoughLaterFramesDiffer) {
    const auto lay_out = [](ImU32 color) {
        ImGui::GetIO().DisplaySize = {64, 64};
        ImGui::NewFrame();
        ImDrawList& behind = *ImGui::GetBackgroundDrawList();
        // These take the list past what its 16-bit indices can reach.
        for (int i = 0; i < 17'000; ++i) {
            behind.AddRectFilled({0, 0}, {1, 1}, color);
        }
        behind.AddRectFilled({0, 0}, {64, 64}, color);
        ImDrawList& before = *ImGui::GetForegroundDrawList();
        before.PushClipRect({-5, -5}, {32, 16});
        before.AddRectFilled({0, 0}, {64, 64}, ink(0x0000ff, 0x33));
        before.PopClipRect();
        before.AddRectFilled({48, 40}, {56, 44}, ink(0xffffff));
        ImGui::Render();
        return copy_of(*ImGui::GetDrawData());
    };
    const UiFrame red = lay_out(ink(0xff0000));
    static_cast<void>(lay_out(ink(0x00ff00)));
    // The clipped rectangle lies across two cameras.
    showing->beside = 40;
    ok(showing->stage.scene.add_camera({.size = {40, 64}, .layers = 0}));
    // A frame is on the display once its image has been acquired again.
    for (int frame = 0; frame < 8; ++frame) {
        showing->push({}, red);
        ok(showing->publish());
    }
    glm::ivec2 corner{0};
    SDL_GetWindowPosition(showing->window.handle(), &corner.x, &corner.y);
    const auto pixel = [&](int x, int y) {
        return test::display_pixel(corner.x + x, corner.y + y);
    };
    EXPECT_EQ(pixel(23, 15), 0xcc0033U);
    EXPECT_EQ(pixel(24, 15), 0xcc0033U);
    EXPECT_EQ(pixel(31, 15), 0xcc0033U);
    EXPECT_EQ(pixel(32, 15), 0xff0000U);
    EXPECT_EQ(pixel(31, 16), 0xff0000U);
    EXPECT_EQ(pixel(48, 40), 0xffffffU);
    EXPECT_EQ(pixel(55, 43), 0xffffffU);
    EXPECT_EQ(pixel(56, 44), 0xff0000U);
    EXPECT_EQ(pixel(63, 63), 0xff0000U);
}

TEST_F(InAWindow, AFrameThatFailsOnceItsImageIsAcquiredLeavesNoSemaphoreSignalled) {
    const auto draw_badly = [&] {
        ok(showing->stage.scene.set_camera(showing->stage.camera, {.size = {8, 8}}));
        const Snapshot frame = showing->stage.seal();
        vulkan::Outputs outputs = showing->screen.lay_out(frame, {});
        outputs[0].passes.push_back({.draw = [](vulkan::Canvas& canvas) { canvas.draw({}); }});
        EXPECT_TRUE(test::fails(showing->screen.swapchain().draw(frame, outputs),
                                ErrorCode::InvalidArgument));
    };
    const auto draw_every_turn = [&] {
        for (int frame = 0; frame < 6; ++frame) {
            showing->push();
            ok(showing->publish());
        }
    };
    draw_badly();
    draw_every_turn();
    draw_badly();
    showing->resize({80, 40});
    draw_every_turn();
    draw_badly();
}

TEST(DeviceChoice, ADeviceThatCannotShowOnTheDisplayIsNoCandidate) {
    const Window window = ok(Window::open({64, 64}));
    const UiContext context{1};
    const test::WindowSystem system{{.presents = false}};
    const Result<Screen> screen = Screen::open(window, {});
    ASSERT_TRUE(test::fails(screen, ErrorCode::NoDevice));
    EXPECT_THAT(screen.error().message,
                testing::ContainsRegex("no Vulkan device can be used: .* cannot show on this"));
}

} // namespace
} // namespace stillframe::app
