#include "fixture.hpp"

#include <stillframe/publish/publisher.hpp>

#include <cmath>

namespace stillframe::test {
namespace {

TEST(Outputs, TwoCamerasShareATargetAndLeaveTheRestOfIt) {
    Studio studio;
    studio.add(quad(), unlit(red), {.position = {1, 1, 0}});
    Camera narrow = studio.lens;
    narrow.size = {20, 30};
    narrow.style.background_color = green;
    const CameraId second = ok(studio.scene.add_camera(narrow, {.position = {1, 1, 5}}));
    vulkan::Renderer& renderer = shared_renderer();
    const vulkan::ImageRef image = ok(renderer.create_image({100, 70}));

    ok(renderer.draw(studio.frame(), {{studio.camera, image}, {second, image, {75, 35}}}));
    const vulkan::Picture both = ok(renderer.read(image));
    EXPECT_EQ(color_at(both, {48, 16}), red);
    EXPECT_EQ(color_at(both, {85, 50}), red);
    EXPECT_EQ(color_at(both, {75, 35}), green);
    EXPECT_EQ(color_at(both, {94, 64}), green);
    EXPECT_EQ(color_at(both, {74, 35}), glm::vec4(0.0F));
    EXPECT_EQ(color_at(both, {95, 65}), glm::vec4(0.0F));

    ok(renderer.draw(studio.frame(), {{second, image, {75, 35}}}));
    EXPECT_EQ(differing_pixels(ok(renderer.read(image)), both), 0U);
}

TEST(Outputs, AHundredCamerasWithShadowsGoInOneSubmission) {
    Studio studio;
    studio.lens.size = {16, 16};
    studio.shine({.intensity = 2.0F, .shadow_resolution = 256}, {-1, 0, 8});
    vulkan::Outputs outputs;
    for (int i = 0; i < 100; ++i) {
        const double x = 10.0 * i;
        studio.add(quad(), {.base_color = grey(0.01F * static_cast<float>(i + 1)), .roughness = 1},
                   {.position = {x, 0, 0}, .scale = {4, 4, 1}});
        studio.add(quad(), {}, {.position = {x, 0, 8}, .scale = {1.5F, 1.5F, 1}});
        outputs.push_back(
            {.camera = ok(studio.scene.add_camera(studio.lens, {.position = {x, 0, 5}})),
             .read = {.color = true}});
    }
    vulkan::Renderer& renderer = shared_renderer();
    const std::uint64_t before = renderer.figures().submitted_fence;
    ok(renderer.draw(studio.frame(), outputs));
    ok(renderer.wait_idle());
    EXPECT_EQ(renderer.figures().submitted_fence, before + 1);

    const std::vector<vulkan::Readback> views = renderer.take_readbacks();
    ASSERT_EQ(views.size(), 100U);
    for (std::size_t i = 0; i < views.size(); ++i) {
        EXPECT_EQ(views[i].camera, outputs[i].camera);
        const vulkan::Picture picture = picture_of(views[i]);
        EXPECT_NEAR(color_at(picture, {3, 8}).r, 0.006 * static_cast<double>(i + 2), 0.012) << i;
        EXPECT_EQ(color_at(picture, {12, 8}), black) << i;
    }
}

TEST(Outputs, AReadBackGivesDepthInMetresNormalsAndObjectsAndSaysWhoseTheyAre) {
    Studio studio;
    studio.lens.projection = Perspective{};
    const ObjectId wall = studio.add(quad(), unlit(red), {{-1, 0, -2}, {1, 0, 0, 0}, {3, 3, 1}});
    const ObjectId sign = studio.add(quad(), unlit(green), {{1, 0, 1}, turned(30, {1, 0, 0})});
    const Snapshot frame = studio.frame({.time = 12.5});
    ok(shared_renderer().draw(frame,
                              {{.camera = studio.camera, .read = {true, true, true, true}}}));
    ok(shared_renderer().wait_idle());
    const vulkan::Readback found = shared_renderer().take_readbacks().at(0);
    EXPECT_EQ(found.frame, frame.id());
    EXPECT_EQ(found.time, 12.5);
    EXPECT_EQ(found.size, studio.lens.size);

    const auto index_of = [&](const glm::dvec3& point) {
        const glm::uvec2 pixel = screen_point(frame.views()[found.view], point);
        return pixel.y * found.size.width + pixel.x;
    };
    EXPECT_NEAR(found.depth[index_of({-2, 1, -2})], 7.0F, 1e-4F);
    EXPECT_EQ(found.instances[found.objects[index_of({-2, 1, -2})]].object, wall);
    EXPECT_EQ(found.instances[found.objects[index_of({1, 0, 1})]].object, sign);
    EXPECT_TRUE(near(found.normals[index_of({1, 0, 1})], {0, -0.5F, 0.866F, 1}, 0.001F));
    EXPECT_EQ(found.rgba[4 * index_of({1, 0, 1}) + 1], 255);

    EXPECT_TRUE(std::isinf(found.depth[0]));
    EXPECT_EQ(found.objects[0], no_index);
    EXPECT_EQ(found.normals[0], glm::vec4(0.0F));
    EXPECT_TRUE(studio.read({.depth = true}).rgba.empty());
}

TEST(Outputs, AReadBackAndAnImageMayOutliveTheirRenderer) {
    Studio studio;
    studio.add(quad(), unlit(red), {.scale = {4, 4, 1}});
    vulkan::Readback kept;
    vulkan::ImageRef image;
    {
        vulkan::Renderer renderer = ok(create_renderer());
        image = ok(renderer.create_image(studio.lens.size));
        ok(renderer.draw(studio.frame(), {{studio.camera, image, {}, {.color = true}}}));
        ok(renderer.wait_idle());
        kept = renderer.take_readbacks().at(0);
    }
    EXPECT_EQ(color_at(picture_of(kept), {5, 5}), red);
    EXPECT_TRUE(fails(shared_renderer().draw(studio.frame(), {{studio.camera, image}}),
                      ErrorCode::StaleTarget, "another renderer"));
}

TEST(Outputs, ARendererIsAConsumerAndAReplacedTargetCancelsItsFrame) {
    Studio studio;
    studio.add(quad(), unlit(red));
    vulkan::Renderer& renderer = shared_renderer();
    const auto window = std::make_shared<vulkan::ImageSlot>();
    const auto replace = [&] {
        vulkan::ImageRef image = ok(renderer.create_image(studio.lens.size));
        window->replace(image, image->size());
        return image;
    };
    Publisher publisher(studio.preparer.id(), renderer);
    replace();
    const vulkan::Outputs stale{{studio.camera, window}};
    const vulkan::ImageRef current = replace();

    const Outcome refused = publisher.publish(studio.frame(), stale);
    EXPECT_EQ(refused.end, FrameEnd::Cancelled);
    EXPECT_EQ(refused.error.value().code, ErrorCode::StaleTarget);
    EXPECT_EQ(color_at(ok(renderer.read(current)), {32, 32}), glm::vec4(0.0F));

    EXPECT_TRUE(publisher.publish(studio.frame(), {{studio.camera, window}}).completed());
    EXPECT_EQ(color_at(ok(renderer.read(current)), {32, 32}), red);
}

TEST(Outputs, MeshesOfOneMaterialGoOutInOneCallAndTheirTrianglesAreCounted) {
    Studio studio;
    const MaterialId material = ok(studio.scene.add_material(ok(make_material(unlit(red)))));
    for (int i = 0; i < 30; ++i) {
        const MeshId mesh = ok(studio.scene.add_mesh(ok(Mesh::create(cube()))));
        ok(studio.scene.create({.appearance = {.mesh = mesh, .material = material}}));
    }
    const std::array lines{DebugLine{{0, 0, 0}, {1, 1, 1}}};
    static_cast<void>(studio.shoot({.debug_lines = lines}));
    EXPECT_EQ(shared_renderer().figures().draws, 30U + 1);
    EXPECT_EQ(shared_renderer().figures().draw_calls, tested_device().bare ? 30U + 1 : 1U + 1);

    studio.preparer.drain_feedback(studio.scene);
    const DeviceFigures counted = studio.preparer.device_figures(studio.camera).value().latest;
    EXPECT_EQ(counted.triangles, 30U * 12);
    EXPECT_EQ(counted.milliseconds > 0.0, !tested_device().bare);
}

TEST(Outputs, TheStrictestDeviceDrawsTheSamePicture) {
    Studio studio;
    studio.set_sky(0.2F);
    studio.shine({}, {1, 2, 3});
    studio.shine({.kind = LightKind::Point, .shadow_resolution = 128}, {-1, 0, 2});
    const PbrTexture orange{ok(Texture::create({.size = {1, 1}, .rgba = {250, 120, 9, 255}}))};
    const Material material = ok(make_material({.base_color_texture = orange}));
    studio.add(quad(), {}, {.position = {0, 0, -1}, .scale = {4, 4, 1}});
    for (int i = 0; i < 5; ++i) {
        studio.add(ok(Mesh::create(ball())), material, {.position = {0.7 * i - 1.4, 0, 0}});
    }
    const Shot usual = studio.shoot();
    vulkan::Renderer strict = ok(vulkan::create_probed(validated(), {.strict = true}));
    EXPECT_EQ(differing_pixels(ok(strict.render(usual.frame)), usual.picture), 0U);
    EXPECT_GT(usual.at(0, 0).r, 0.3F);
}

} // namespace
} // namespace stillframe::test
