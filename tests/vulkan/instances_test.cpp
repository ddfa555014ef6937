// How instances and materials reach the device, and what a frame pays for that.

#include "slow_device.hpp"
#include "support/allocations.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();

namespace stillframe::test {
namespace {

/// Squares in rows, one for each pixel, in four colours. Every third moves.
struct Mosaic : PlainStudio {
    static constexpr std::uint32_t side = 64;
    static constexpr std::array colors{red, green, blue, white};

    Mosaic() : PlainStudio({side, side}) {
        const MeshId mesh = ok(scene.add_mesh(ok(Mesh::create(quad()))));
        for (const glm::vec4& color : colors) {
            materials.push_back(ok(scene.add_material(ok(make_material(unlit(color))))));
        }
        for (std::uint32_t i = 0; i < side * side; ++i) {
            tiles.push_back(
                ok(scene.create({.appearance = {.mesh = mesh, .material = materials[i % 7 % 4]},
                                 .transform = place_of(i),
                                 .mobility = i % 3 == 0 ? Mobility::Moving : Mobility::Still})));
        }
    }

    static Transform place_of(std::uint32_t tile) {
        const glm::dvec2 at =
            (glm::dvec2(glm::uvec2(tile % side, tile / side)) + 0.5) * 4.0 / double{side} - 2.0;
        return {.position = {at.x, -at.y, 0}, .scale = glm::vec3(3.0F / side)};
    }

    static std::size_t wrong_pixels(const vulkan::Picture& picture) {
        std::size_t wrong = 0;
        for (std::uint32_t i = 0; i < side * side; ++i) {
            wrong += color_at(picture, {i % side, i / side}) == colors[i % 7 % 4] ? 0 : 1;
        }
        return wrong;
    }

    std::vector<MaterialId> materials;
    std::vector<ObjectId> tiles;
};

TEST(Instances, MoreThanOneBindingCanHoldAreAllDrawnForEachCamera) {
    Mosaic mosaic;
    vulkan::Outputs outputs = mosaic.color();
    for (const double z : {6.0, 7.0}) {
        outputs.push_back({.camera = ok(mosaic.scene.add_camera(mosaic.lens, {{0, 0, z}})),
                           .read = {.color = true}});
    }
    vulkan::Probes probes = tested_device();
    probes.storage_range = 64 << 10;
    vulkan::Renderer renderer = ok(vulkan::create_probed(validated({.samples = 1}), probes));
    ok(renderer.draw(mosaic.frame(), outputs));
    ok(renderer.wait_idle());
    const std::vector<vulkan::Readback> views = renderer.take_readbacks();
    ASSERT_EQ(views.size(), 3U);
    for (const vulkan::Readback& view : views) {
        EXPECT_EQ(Mosaic::wrong_pixels(picture_of(view)), 0U);
    }

    outputs.insert(outputs.end(), {outputs[0], outputs[1]});
    EXPECT_TRUE(
        fails(renderer.draw(mosaic.frame(), outputs), ErrorCode::LimitExceeded, "16384 instances"));
}

TEST(Instances, ALaterCamerasPicksAndObjectsAreItsOwnWhetherOrNotItReadsObjects) {
    Mosaic mosaic;
    Camera close = mosaic.lens;
    close.projection = Orthographic{.height = 1.0F, .far_plane = 20.0F};
    close.size = {16, 16};
    const CameraId second = ok(mosaic.scene.add_camera(close, {{-1.5, 1.5, 5}}));
    const ObjectId expected = mosaic.tiles[9 * Mosaic::side + 5];
    vulkan::Renderer renderer = ok(create_renderer({.samples = 1}));
    for (const bool objects : {false, true}) {
        ok(mosaic.preparer.request_pick(mosaic.scene, second, {5, 9}));
        const Snapshot frame = mosaic.frame();
        // In the order that is not the snapshot's.
        ok(renderer.draw(frame,
                         {{.camera = second, .read = {.objects = objects}}, mosaic.color()[0]}));
        ok(renderer.wait_idle());
        EXPECT_EQ(mosaic.preparer.take_picks(mosaic.scene).at(0).object, expected);
        const vulkan::Readback found = renderer.take_readbacks().at(0);
        if (objects) {
            EXPECT_EQ(found.instances[found.objects[9 * 16 + 5]].object, expected);
            EXPECT_EQ(frame.instances()[found.objects[9 * 16 + 5]].object, expected);
        }
    }
}

TEST(Instances, AMaterialThatChangesInEveryFrameIsAlwaysRightAndItsOldVersionsTakeNoMoreRoom) {
    PlainStudio studio({4, 4});
    studio.add(quad(), unlit(green), {.position = {-1, 0, 0}, .scale = {2, 4, 1}});
    const MaterialId changing = ok(studio.scene.material_of(
        studio.add(quad(), unlit(red), {.position = {1, 0, 0}, .scale = {2, 4, 1}})));
    // This card keeps 64 spare materials.
    const vulkan::Probes small{.card = vulkan::SimulatedCard{.video_memory = 8 << 20}};
    vulkan::Renderer renderer = ok(vulkan::create_probed(validated({.samples = 1}), small));
    std::size_t early = 0;
    for (std::size_t frame = 0; frame < 200; ++frame) {
        const glm::vec4 color = Mosaic::colors[frame % 3];
        ok(studio.scene.set_parameter(changing, "base_color", color));
        const vulkan::Picture picture = ok(renderer.render(studio.frame()));
        ASSERT_EQ(color_at(picture, {0, 0}), green) << frame;
        ASSERT_EQ(color_at(picture, {3, 0}), color) << frame;
        early = frame == 5 ? renderer.figures().memory.instances : early;
    }
    EXPECT_EQ(renderer.figures().memory.instances, early);
}

TEST(Instances, AFrameInWhichOnlyTheCameraMovesSendsAtMostEightBytesAnEntry) {
    for (const bool own_meshes : {false, true}) {
        Mosaic mosaic;
        for (std::size_t i = 0; own_meshes && i < mosaic.tiles.size(); ++i) {
            const MeshId mesh = ok(mosaic.scene.add_mesh(ok(Mesh::create(quad()))));
            ok(mosaic.scene.set_appearance(
                mosaic.tiles[i], {.mesh = mesh, .material = mosaic.materials[i % 7 % 4]}));
        }
        // The validation layer takes long over thousands of uploads.
        vulkan::Renderer renderer = ok(vulkan::create_probed({.samples = 1}, tested_device()));
        for (int number = 0; number < 6; ++number) {
            ok(mosaic.scene.set_transform(mosaic.camera, {{0, 0, 5.0 + number}}));
            const Snapshot frame = mosaic.frame();
            EXPECT_EQ(Mosaic::wrong_pixels(ok(renderer.render(frame))), 0U);
            const std::size_t entries = frame.entries().size();
            const std::size_t sent = renderer.figures().upload_bytes;
            EXPECT_GE(sent, entries * (number == 0 ? sizeof(InstancePlacement) : 4));
            EXPECT_TRUE(number < 4 || sent <= 8 * entries + 2048) << sent;
        }
    }
}

TEST(Instances, BlocksThatAreReplacedInEveryFrameAreAlwaysRightAndTakeNoMoreRoom) {
    Mosaic mosaic;
    // Its store is full every few frames, with frames still on the device.
    const vulkan::Probes small{.strict = true,
                               .card = vulkan::SimulatedCard{.video_memory = 8 << 20}};
    vulkan::Renderer renderer = ok(vulkan::create_probed(validated({.samples = 1}), small));
    std::size_t early = 0;
    for (std::uint32_t number = 0; number < 24; ++number) {
        const glm::dvec3 shift{number % 2, 0, 0};
        for (std::uint32_t i = 0; i < mosaic.tiles.size(); ++i) {
            Transform place = Mosaic::place_of(i);
            place.position += shift;
            ok(mosaic.scene.teleport(mosaic.tiles[i], place));
        }
        ok(mosaic.scene.teleport(mosaic.camera, {shift + glm::dvec3(0, 0, 5)}));
        ok(renderer.draw(mosaic.frame(), mosaic.color()));
        early = number == 8 ? renderer.figures().memory.instances : early;
    }
    ok(renderer.wait_idle());
    for (const vulkan::Readback& view : renderer.take_readbacks()) {
        EXPECT_EQ(Mosaic::wrong_pixels(picture_of(view)), 0U) << view.frame.sequence;
    }
    EXPECT_EQ(renderer.figures().memory.instances, early);
}

TEST(Instances, ATintMultipliesTheBaseColourAndItsAlphaWhetherTheObjectRestsOrIsPosed) {
    Studio studio;
    const Pbr paint = unlit({1, 0.5F, 1, 1}, {AlphaMode::Mask});
    MeshDesc sliding = quad();
    sliding.morph_targets = {{.positions = std::vector(4, glm::vec3(0, 1, 0))}};
    const ObjectId posed = studio.add(sliding, paint, {{1.3, 0, 0}});
    ok(studio.scene.set_morph_weights(posed, std::array{1.0F}));
    ok(studio.scene.set_tint(posed, {0, 1, 0.25F, 1}));
    ok(studio.scene.set_tint(studio.add(quad(), paint, {{-1.3, 0, 0}}), {0.5F, 2, 0, 1}));
    ok(studio.scene.set_tint(studio.add(quad(), paint, {{0, -1.3, 0}}), {1, 1, 1, 0.1F}));
    studio.add(quad(), paint);
    for (int number = 0; number < 4; ++number) {
        const Shot shot = studio.shoot();
        EXPECT_TRUE(near(shot.at(1.3, 1), {0, 0.5F, 0.25F, 1}));
        EXPECT_TRUE(near(shot.at(-1.3, 0), {0.5F, 1, 0, 1}));
        EXPECT_EQ(shot.at(0, -1.3), black);
        EXPECT_TRUE(near(shot.at(0, 0), {1, 0.5F, 1, 1}));
    }
}

/// A lit ball, a decal and a debug line, of that size, seen from close by.
vulkan::Picture close_up(const glm::dvec3& place, float size,
                         std::optional<glm::dvec3> other_camera = {}) {
    Studio studio;
    const double unit = size;
    studio.lens.projection = Perspective{.near_plane = size / 4};
    if (other_camera) {
        // The first camera has the first say in the origin that they share.
        ok(studio.scene.teleport(studio.camera, {*other_camera}));
        studio.camera = ok(studio.scene.add_camera(studio.lens));
    }
    ok(studio.scene.teleport(studio.camera, {place + glm::dvec3(0.25, -0.25, 2) * unit}));
    studio.add(ball(), {}, {.position = place, .scale = glm::vec3(size)});
    ok(studio.scene.add_light(
        {.kind = LightKind::Point, .intensity = 9 * size * size, .casts_shadows = false},
        {place + glm::dvec3(1, 1, 2) * unit}));
    ok(studio.scene.add_decal(
        {.material = ok(studio.scene.add_material(ok(make_material(unlit(red))))),
         .size = glm::vec3(0.25F, 0.25F, 2) * size},
        {place}));
    const std::array lines{DebugLine{place, place + glm::dvec3(1, 0.25, 0) * unit}};
    return ok(shared_renderer().render(studio.frame({.debug_lines = lines}), studio.camera));
}

TEST(Instances, ACloseUpOfAMillimetreIsTheSameWhereverAnotherCameraIs) {
    const glm::dvec3 place{100.3, 20.7, -3.1};
    const vulkan::Picture alone = close_up(place, 0.001F);
    EXPECT_GT(pixels_of(alone, red), 20U);
    for (const double distance : {2.0, 250.0, 1e6}) {
        EXPECT_EQ(differing_pixels(close_up(place, 0.001F, place - distance), alone), 0U)
            << distance;
    }
}

TEST(Instances, APictureIsTheSameAsFarOutAsDoublesReachAndAcrossTheirPowersOfTwo) {
    constexpr float size = 1.0F / 64;
    const vulkan::Picture at_home = close_up({0, 0, 0}, size);
    for (const double far : {1e7 + 0.125, -6.35e6, 0x1p36 - size / 8, -0x1p23 - size / 8, 1e11}) {
        EXPECT_EQ(differing_pixels(close_up(glm::dvec3(far), size), at_home), 0U) << far;
    }
}

TEST(Instances, ASteadyDrawAllocatesNothing) {
    if (__sanitizer_get_current_allocated_bytes != nullptr) {
        GTEST_SKIP() << "a sanitizer counts the driver's allocations too";
    }
    Studio studio;
    studio.lens.size = {32, 32};
    studio.lens.projection = Perspective{};
    studio.shine({.shadow_resolution = 32}, {1, 2, 3});
    studio.shine({.kind = LightKind::Point, .range = 3.0F, .shadow_resolution = 32}, {0, 0, 1});
    studio.add(quad(), {.base_color_texture = {red_texel(200)}}, {.scale = {9, 9, 1}});
    studio.add(heavy_cube(), {}, {{0, 0, -3}});
    studio.add(quad(), {.base_color = {1, 1, 1, 0.5F}, .surface = {AlphaMode::Blend}}, {{0, 0, 2}});
    MeshDesc limb = quad();
    limb.influences = 1;
    limb.joints.assign(4, 0);
    limb.weights.assign(4, 1.0F);
    limb.morph_targets = {{.positions = std::vector(4, glm::vec3(1, 0, 0))}};
    const ObjectId walker = studio.add(limb, {}, {{1, 0, 1}});
    const MaterialId coat = ok(studio.scene.material_of(walker));
    ok(studio.scene.set_palette(walker, std::array{Matrix3x4{}}, {{-2, -2, -2}, {2, 2, 2}}));
    ok(studio.scene.add_decal({.material = ok(studio.scene.add_material({}))}, {}));
    const std::array lines{DebugLine{{0, 0, 1}, {1, 1, 1}}};

    // The validation layer allocates as the program does.
    vulkan::Renderer renderer = ok(vulkan::create_probed({.samples = 1}, tested_device()));
    const vulkan::Outputs outputs{{studio.camera, ok(renderer.create_image(studio.lens.size))}};
    std::size_t allocations = 0;
    for (int number = 0; number < 100; ++number) {
        const double step = 0.001 * number;
        ok(studio.scene.set_transform(studio.camera, {{step, 0, 5}}));
        ok(studio.scene.set_transform(walker, {{1, step, 1}}));
        ok(studio.scene.set_parameter(coat, "roughness", static_cast<float>(step)));
        const Snapshot frame = studio.frame({.debug_lines = lines});
        const std::size_t made = allocations_during([&] {
            ok(renderer.draw(frame, outputs));
            ok(renderer.wait_idle());
        });
        allocations += number < 20 ? 0 : made;
    }
    EXPECT_EQ(allocations, 0U);
    EXPECT_GT(studio.preparer.occlusion_counts().applied_occluded, 50U);
}

} // namespace
} // namespace stillframe::test
