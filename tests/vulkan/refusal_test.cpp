#include "fixture.hpp"

#include "vulkan/preflight.hpp"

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

TEST(Refusals, WhatNeedsMoreMemoryInOnePieceThanTheDeviceHasIsNamedBeforeAnyIsAskedFor) {
    const vulkan::SimulatedCard card{.video_memory = 4 << 20, .system_memory = 4 << 20};
    vulkan::Renderer renderer = ok(vulkan::create_probed(validated(), {.card = card}));
    const auto refused = [&](Studio& studio, const vulkan::Channels& read, std::string_view words) {
        return fails(renderer.preflight(studio.frame(), {{.camera = studio.camera, .read = read}}),
                     ErrorCode::LimitExceeded, words);
    };
    Studio wide;
    wide.lens.size = {512, 500};
    EXPECT_TRUE(refused(wide, {.color = true}, "camera is 512x500, which takes 8192000 bytes"));
    EXPECT_TRUE(refused(wide, {.depth = true, .normals = true}, "read-back takes 5120000 bytes"));
    EXPECT_TRUE(fails(renderer.create_image({2048, 1024}), ErrorCode::LimitExceeded, "one piece"));

    Studio textured;
    textured.add(quad(), {.base_color_texture = {
                              ok(Texture::create({.name = "poster",
                                                  .size = {1024, 1024},
                                                  .rgba = std::vector<std::uint8_t>(4 << 20)}))}});
    EXPECT_TRUE(refused(textured, {}, "'poster'"));
    Studio dense;
    dense.add({.name = "dust",
               .topology = Topology::Points,
               .positions = std::vector(100'000, glm::vec3(0.1F))},
              {});
    EXPECT_TRUE(refused(dense, {}, "'dust'"));
    EXPECT_EQ(renderer.figures().memory.allocated, 0U);
}

TEST(Refusals, IndicesAndSampleLocationsThatTheDeviceLacksAreNamed) {
    using Samples = vulkan::vk::SampleCountFlagBits;
    vulkan::Limits limits = vulkan::Device(validated().device, {}).limits();
    Studio studio;
    studio.add(quad(), {});
    limits.index_value = 2;
    EXPECT_TRUE(fails(check_contents(studio.frame(), limits, Samples::e4), ErrorCode::LimitExceeded,
                      "'quad' has 4 vertices"));
    limits.index_value = 3;
    limits.standard_sample_locations = false;
    EXPECT_TRUE(check_contents(studio.frame(), limits, Samples::e4));
    ok(studio.scene.add_decal({.material = ok(studio.scene.add_material({}))}, {}));
    EXPECT_TRUE(check_contents(studio.frame(), limits, Samples::e1));
    EXPECT_TRUE(fails(check_contents(studio.frame(), limits, Samples::e4), ErrorCode::Unsupported,
                      "standardSampleLocations"));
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
    vulkan::Renderer renderer =
        ok(create_renderer({.readback_capacity = std::size_t{2} * 64 * 64 * 4}));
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
        return create_renderer({.device = {.name = wanted}});
    };
    std::string shouted = name.substr(1, 6);
    std::ranges::transform(shouted, shouted.begin(), [](char c) { return std::toupper(c); });
    EXPECT_EQ(ok(called(shouted)).device_name(), name);
    EXPECT_TRUE(called("0"));
    EXPECT_TRUE(fails(called("99"), ErrorCode::NoDevice, name));
    EXPECT_TRUE(fails(called("abacus"), ErrorCode::NoDevice, "'abacus'"));
}

TEST(Refusals, SettingsThatMakeNoSenseAreNamed) {
    EXPECT_TRUE(fails(create_renderer({.samples = 3}), ErrorCode::InvalidArgument, "samples"));
    EXPECT_TRUE(
        fails(create_renderer({.frames_in_flight = 0}), ErrorCode::InvalidArgument, "in flight"));
}

} // namespace
} // namespace stillframe::test
