// A simulated card, whose video memory is too small for all that it is shown.

#include "slow_device.hpp"

namespace stillframe::test {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

/// Posters in a row, each filling a sixteenth of the view. Each has a texture of its own, of a
/// mebibyte and a third with its mipmaps, whose red is its number.
struct Gallery : PlainStudio {
    explicit Gallery(std::size_t posters) : PlainStudio({16, 1}) {
        lens.projection = Orthographic{.height = 0.25F, .far_plane = 20.0F};
        const MeshRef mesh = ok(Mesh::create(quad()));
        for (std::size_t i = 0; i < posters; ++i) {
            TextureDesc paint{.size = {512, 512},
                              .rgba = std::vector(mebibyte, static_cast<std::uint8_t>(i + 1))};
            const PbrTexture texture{ok(Texture::create(std::move(paint)))};
            add(mesh, ok(make_material({.base_color_texture = texture})),
                {.position = {0.25 * static_cast<double>(i) + 0.125, 0, 0},
                 .scale = {0.24F, 0.24F, 1}});
        }
    }

    /// Shows the sixteen from that one on, and checks each.
    Result<> show(vulkan::Renderer& renderer, std::size_t first) {
        ok(scene.teleport(camera, {{0.25 * static_cast<double>(first) + 2, 0, 5}}));
        return renderer.render(frame()).map([&](const vulkan::Picture& picture) {
            for (std::size_t i = 0; i < 16; ++i) {
                EXPECT_NEAR(picture.rgba[4 * i], static_cast<double>(first + i + 1), 1.0);
            }
        });
    }
};

vulkan::Renderer renderer_on(const vulkan::SimulatedCard& card) {
    return ok(vulkan::create_probed(validated({.samples = 1}), {.card = card}));
}

TEST(VideoMemory, WhatWasSeenLongestAgoMakesRoomBeforeSlowerMemoryIsUsed) {
    Gallery gallery(64);
    vulkan::Renderer renderer = renderer_on({.video_memory = 48 * mebibyte});
    for (std::size_t first = 0; first <= 48; first += 2) {
        ok(gallery.show(renderer, first));
        EXPECT_EQ(renderer.figures().memory.displaced, 0U);
    }
    const vulkan::RendererFigures figures = renderer.figures();
    EXPECT_GT(figures.evicted_bytes, 32 * mebibyte);
    EXPECT_LT(figures.staged_bytes, 65 * mebibyte);
    ok(gallery.show(renderer, 46));
    EXPECT_EQ(renderer.figures().staged_bytes, figures.staged_bytes);
    ok(gallery.show(renderer, 0));
}

TEST(VideoMemory, SmallerBlocksAreTriedWhenTheDriverRefusesTheUsualOnes) {
    Gallery gallery(16);
    vulkan::Renderer renderer =
        renderer_on({.video_memory = 1024 * mebibyte, .largest_block = 12 * mebibyte});
    ok(gallery.show(renderer, 0));
    EXPECT_EQ(renderer.figures().memory.displaced, 0U);
}

TEST(VideoMemory, AViewThatIsLargerThanTheCardIsDrawnFromSystemMemoryAndSentOnlyOnce) {
    Gallery gallery(16);
    vulkan::Renderer renderer = renderer_on({.video_memory = 8 * mebibyte});
    ok(gallery.show(renderer, 0));
    const vulkan::RendererFigures first = renderer.figures();
    EXPECT_GT(first.memory.displaced, 12 * mebibyte);
    for (int frame = 0; frame < 3; ++frame) {
        ok(gallery.show(renderer, 0));
    }
    EXPECT_EQ(renderer.figures().staged_bytes, first.staged_bytes);
}

TEST(VideoMemory, ALoadGoesThroughLessMappedMemoryThanItsSizeAndTheLastFramesThingsGiveWay) {
    Gallery gallery(32);
    vulkan::Renderer renderer =
        renderer_on({.video_memory = 36 * mebibyte, .system_memory = 6 * mebibyte});
    for (const std::size_t first : {0, 16, 0}) {
        ok(gallery.show(renderer, first));
    }
}

TEST(VideoMemory, FramesThatAreStillOnTheDeviceAreWaitedForBeforeOneFails) {
    Gallery gallery(32);
    vulkan::Renderer renderer =
        renderer_on({.video_memory = 36 * mebibyte, .system_memory = 12 * mebibyte});
    renderer.set_device_delay(std::chrono::milliseconds(200));
    for (const double x : {2.0, 6.0}) {
        ok(gallery.scene.teleport(gallery.camera, {{x, 0, 5}}));
        ok(renderer.draw(gallery.frame(), gallery.color()));
    }
    ok(renderer.wait_idle());
    const std::vector<vulkan::Readback> shown = renderer.take_readbacks();
    EXPECT_NEAR(shown.at(0).rgba[0], 1, 1);
    EXPECT_NEAR(shown.at(1).rgba[0], 17, 1);
}

TEST(VideoMemory, OnlyAFrameThatFitsNowhereFailsAndTheNextIsDrawn) {
    Gallery gallery(16);
    vulkan::Renderer renderer =
        renderer_on({.video_memory = 8 * mebibyte, .system_memory = 8 * mebibyte});
    EXPECT_TRUE(fails(gallery.show(renderer, 0), ErrorCode::OutOfMemory, "none of its heaps"));
    ok(gallery.scene.teleport(gallery.camera, {{-1.5, 0, 5}}));
    EXPECT_NEAR(ok(renderer.render(gallery.frame())).rgba.at(std::size_t{4} * 15), 2, 1);
}

TEST(VideoMemory, ANewTargetTakesThePlaceOfWhatIsOnlyCached) {
    Gallery gallery(16);
    vulkan::Renderer renderer =
        renderer_on({.video_memory = 36 * mebibyte, .system_memory = 6 * mebibyte});
    ok(gallery.show(renderer, 0));
    EXPECT_TRUE(renderer.create_image({2048, 2048}));
}

TEST(VideoMemory, ATextureAndAMeshThatAreLargerThanAPieceArriveWhole) {
    PlainStudio studio;
    TextureDesc halves{.size = {1024, 1000}, .rgba = std::vector<std::uint8_t>(4'096'000)};
    std::fill(halves.rgba.begin() + 2'048'000, halves.rgba.end(), 255);
    MeshDesc mesh = quad();
    mesh.indices.insert(mesh.indices.begin(), 600'000, 0);
    studio.add(mesh, {.base_color_texture = {ok(Texture::create(halves)), {.wrap_v = Wrap::Clamp}}},
               {.scale = {4, 4, 1}});
    vulkan::Renderer renderer =
        renderer_on({.video_memory = 64 * mebibyte, .system_memory = 4 * mebibyte});
    const vulkan::Picture picture = ok(renderer.render(studio.frame()));
    EXPECT_EQ(color_at(picture, {8, 5}), black);
    EXPECT_EQ(color_at(picture, {8, 10}), white);
    EXPECT_EQ(color_at(picture, {8, 15}), white);
}

} // namespace
} // namespace stillframe::test
