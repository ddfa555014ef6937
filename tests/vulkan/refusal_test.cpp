#include "fixture.hpp"

namespace stillframe::test {
namespace {

Result<> preflight_of(Studio& studio, const vulkan::Outputs& outputs) {
    return shared_renderer().preflight(studio.frame(), outputs).map([](const auto&) {});
}

Result<> preflight_of(Studio& studio) {
    return preflight_of(studio, {{.camera = studio.camera, .read = {.color = true}}});
}

TEST(Refusals, AnUnknownLayoutIsNamed) {
    Studio studio;
    studio.add(ok(Mesh::create(quad())),
               Material(ok(MaterialLayout::create({"toon", {{"bands", 3.0F}}}))));
    EXPECT_TRUE(fails(preflight_of(studio), ErrorCode::Unsupported, "'toon'"));
}

TEST(Refusals, AHostsMeshOrTextureIsNamed) {
    Studio meshes;
    meshes.add(ok(Mesh::from_host({.name = "terrain"})), Material());
    EXPECT_TRUE(fails(preflight_of(meshes), ErrorCode::Unsupported, "'terrain'"));
    Studio textures;
    textures.add(quad(), {.base_color_texture = {Texture::from_host(7, "video")}});
    EXPECT_TRUE(fails(preflight_of(textures), ErrorCode::Unsupported, "'video'"));
}

TEST(Refusals, AnotherClipSpaceIsNamed) {
    Studio studio;
    studio.preparer.set_settings({.clip_space = {DepthRange::MinusOneToOne}});
    EXPECT_TRUE(fails(preflight_of(studio), ErrorCode::Unsupported, "clip space"));
}

TEST(Refusals, WhatIsLargerThanTheDeviceAllowsIsNamed) {
    Studio studio;
    const TextureRef strip = ok(Texture::create(
        {.name = "strip", .size = {70'000, 1}, .rgba = std::vector<std::uint8_t>(280'000)}));
    studio.add(quad(), {.base_color_texture = {strip}});
    EXPECT_TRUE(fails(preflight_of(studio), ErrorCode::LimitExceeded, "'strip'"));
    EXPECT_TRUE(fails(shared_renderer().create_image({70'000, 1}), ErrorCode::LimitExceeded));
    EXPECT_TRUE(fails(shared_renderer().create_image({0, 0}), ErrorCode::InvalidArgument));
}

TEST(Refusals, AnOutputNeedsACameraOfTheFrameAndRoomInItsTarget) {
    Studio studio;
    const vulkan::ImageRef image = ok(shared_renderer().create_image({64, 64}));
    EXPECT_TRUE(fails(preflight_of(studio, {{studio.camera, image}, {CameraId{}, image}}),
                      ErrorCode::StaleHandle, "output 1"));
    for (const glm::uvec2 offset : {glm::uvec2{1, 0}, {0, 0xffffffff}}) {
        EXPECT_TRUE(fails(preflight_of(studio, {{studio.camera, image, offset}}),
                          ErrorCode::StaleTarget, "does not fit"));
    }
    studio.lens.enabled = false;
    EXPECT_TRUE(
        fails(shared_renderer().render(studio.frame()), ErrorCode::InvalidArgument, "camera"));
}

TEST(Refusals, ReadBacksThatAreNotTakenFillTheCapacity) {
    Studio studio;
    vulkan::Renderer renderer = ok(
        vulkan::Renderer::create(validated({.readback_capacity = std::size_t{2} * 64 * 64 * 4})));
    const vulkan::Outputs outputs{{.camera = studio.camera, .read = {.depth = true}}};
    ok(renderer.draw(studio.frame(), outputs));
    ok(renderer.draw(studio.frame(), outputs));
    ok(renderer.wait_idle());
    EXPECT_TRUE(
        fails(renderer.draw(studio.frame(), outputs), ErrorCode::LimitExceeded, "capacity"));
    EXPECT_EQ(renderer.take_readbacks().size(), 2U);
    EXPECT_TRUE(renderer.draw(studio.frame(), outputs));
}

TEST(Refusals, ADeviceIsChosenByNameOrIndexAndAWrongOneListsTheChoices) {
    const std::string& name = shared_renderer().device_name();
    const auto called = [](const std::string& wanted) {
        return vulkan::Renderer::create(validated({.device = {.name = wanted}}));
    };
    std::string shouted = name.substr(1, 6);
    std::ranges::transform(shouted, shouted.begin(), [](char c) { return std::toupper(c); });
    EXPECT_EQ(ok(called(shouted)).device_name(), name);
    EXPECT_TRUE(called("0"));
    EXPECT_TRUE(fails(called("99"), ErrorCode::NoDevice, name));
    EXPECT_TRUE(fails(called("abacus"), ErrorCode::NoDevice, "'abacus'"));
}

TEST(Refusals, SettingsThatMakeNoSenseAreNamed) {
    EXPECT_TRUE(fails(vulkan::Renderer::create(validated({.samples = 3})),
                      ErrorCode::InvalidArgument, "samples"));
    EXPECT_TRUE(fails(vulkan::Renderer::create(validated({.frames_in_flight = 0})),
                      ErrorCode::InvalidArgument, "in flight"));
}

} // namespace
} // namespace stillframe::test
