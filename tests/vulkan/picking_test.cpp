#include "slow_device.hpp"

#include <limits>
#include <set>

namespace stillframe::test {
namespace {

class DevicePicks : public testing::Test {
protected:
    DevicePicks() {
        studio.lens.projection = Perspective{};
        ok(studio.scene.set_camera(studio.camera, studio.lens));
    }

    PickId ask(glm::uvec2 pixel) {
        return ok(studio.preparer.request_pick(studio.scene, studio.camera, pixel));
    }
    void draw() { ok(device->draw(studio.frame(), {{studio.camera}})); }
    std::vector<Pick> ended() { return studio.preparer.take_picks(studio.scene); }

    /// The pick of the pixel in which a point is seen. A hit must lie under that pixel's centre.
    Pick pick_at(const glm::dvec3& point) {
        const Snapshot frame = studio.frame();
        const glm::uvec2 pixel = screen_point(frame.cameras()[0], point);
        ask(pixel);
        draw();
        device.finish();
        const Pick pick = ended().at(0);
        if (pick.outcome == PickOutcome::Hit) {
            EXPECT_LT(glm::distance(screen_point(frame.cameras()[0], pick.position),
                                    glm::dvec2(pixel) + 0.5),
                      1e-3);
        }
        return pick;
    }

    void expect_hit(const glm::dvec3& point, ObjectId object, std::uint32_t part = 0) {
        const Pick pick = pick_at(point);
        EXPECT_EQ(pick.outcome, PickOutcome::Hit);
        EXPECT_EQ(pick.object, object);
        EXPECT_EQ(pick.part, part);
        EXPECT_NEAR(pick.position.z, point.z, 1e-4);
    }

    PlainStudio studio{{64, 64}};
    SlowDevice device{{.samples = 1, .frames_in_flight = 3}};
};

TEST_F(DevicePicks, PassThroughWhatIsNotPickableThoughItsChannelsAreRead) {
    const ObjectId wall = studio.add(quad(), unlit(blue));
    const ObjectId veil = studio.add(quad(), unlit(red), {.position = {0, 0, 1}});
    expect_hit({0, 0, 1}, veil);
    ok(studio.scene.set_setting(veil, &ObjectSettings::pickable, false));
    expect_hit({0, 0, 0}, wall);

    ask({32, 32});
    const vulkan::Readback read = studio.read({.depth = true, .objects = true});
    EXPECT_NEAR(read.depth[32 * 64 + 32], 4.0F, 1e-4F);
    EXPECT_EQ(ended().at(0).object, wall);
}

TEST_F(DevicePicks, FindRigidSkinnedAndMorphedPartsWhereTheyAreDrawn) {
    MeshDesc skinned = quad();
    skinned.influences = 1;
    skinned.joints.assign(4, 0);
    skinned.weights.assign(4, 1.0F);
    MeshDesc morphed = quad();
    morphed.morph_targets = {{.positions = std::vector(4, glm::vec3(0, -3, 2))}};
    const ModelRef model = ok(Model::create(
        {.parts = {{.mesh = ok(Mesh::create(quad())), .mount = {.joint = 1}},
                   {.mesh = ok(Mesh::create(skinned)), .skin = 0},
                   {.mesh = ok(Mesh::create(morphed)), .first_weight = 0}},
         .joints = {{.translation = {1.5F, 0, -1}}, {.translation = {-1.5F, 0, 0.5F}}},
         .skins = {{.joints = {0}, .inverse_binds = {{}}}},
         .morph_weights = {0.5F}}));
    const glm::dvec3 far_out{1e6, 0, -1e6};
    const ObjectId figure = ok(studio.scene.spawn(model, {far_out}));
    ok(studio.scene.set_settings(figure, {.user_data = 77}));
    ok(studio.scene.teleport(studio.camera, {far_out + glm::dvec3(0, 0, 5)}));

    expect_hit(far_out + glm::dvec3(-1.5, 0, 0.5), figure, 0);
    expect_hit(far_out + glm::dvec3(1.5, 0, -1), figure, 1);
    expect_hit(far_out + glm::dvec3(0, -1.5, 1), figure, 2);
    EXPECT_EQ(pick_at(far_out + glm::dvec3(0, -1.5, 1)).user_data, 77U);
    EXPECT_EQ(pick_at(far_out).outcome, PickOutcome::Miss) << "all three have left their origin";
}

TEST_F(DevicePicks, GoThroughTheHolesInAMask) {
    const TextureRef halves =
        ok(Texture::create({.size = {2, 1}, .rgba = {255, 255, 255, 255, 255, 255, 255, 0}}));
    const ObjectId fence =
        studio.add(quad(),
                   {.surface = {AlphaMode::Mask},
                    .base_color_texture = {halves, {.magnify = Filter::Nearest}}},
                   {.scale = {4, 4, 1}});
    const ObjectId wall = studio.add(quad(), {}, {.position = {0, 0, -2}, .scale = {8, 8, 1}});
    expect_hit({-1, 0, 0}, fence);
    expect_hit({1, 0, -2}, wall);
}

TEST_F(DevicePicks, UseTheCameraOfTheirOwnFrameThoughItHasMovedSince) {
    const ObjectId sign = studio.add(quad(), {});
    const PickId asked = ask({32, 32});
    draw();
    ok(studio.scene.set_transform(studio.camera, {{3, 0, 5}}));
    draw();
    EXPECT_TRUE(ended().empty());

    device.finish();
    const Pick pick = ended().at(0);
    EXPECT_EQ(pick.id, asked);
    EXPECT_EQ(pick.frame, 1U);
    EXPECT_EQ(pick.object, sign);
    const double half_a_pixel = 5 * std::tan(glm::radians(30.0)) / 64;
    EXPECT_LT(glm::distance(pick.position, {half_a_pixel, -half_a_pixel, 0}), 1e-4);
}

TEST_F(DevicePicks, SaySoIfTheObjectDiedAndDoNotNameItsSuccessor) {
    const ObjectId sign = studio.add(quad(), {});
    ask({32, 32});
    draw();
    ok(studio.scene.destroy(sign));
    ASSERT_EQ(studio.add(quad(), {}).index, sign.index);
    draw();
    device.finish();
    const Pick pick = ended().at(0);
    EXPECT_EQ(pick.outcome, PickOutcome::ObjectGone);
    EXPECT_EQ(pick.object, sign);
}

TEST_F(DevicePicks, EndOnceAsCancelledIfTheDeviceDies) {
    studio.add(quad(), {});
    ask({32, 32});
    draw();
    device.fail_after(0, vulkan::Fault::DeviceLost);
    EXPECT_TRUE(fails(device->wait_idle(), ErrorCode::DeviceLost));
    const std::vector<Pick> picks = ended();
    ASSERT_EQ(picks.size(), 1U);
    EXPECT_EQ(picks[0].outcome, PickOutcome::Cancelled);
    EXPECT_TRUE(studio.frame().picks().empty());
    EXPECT_TRUE(ended().empty());
}

TEST_F(DevicePicks, AreCancelledIfTheirCameraIsLeftOutOfAFrameThatIsDrawn) {
    const CameraId other = ok(studio.scene.add_camera(studio.lens));
    for (const vulkan::Channels read : {vulkan::Channels{.color = true}, {.depth = true}}) {
        ask({32, 32});
        ok(device->draw(studio.frame(), {{.camera = other, .read = read}}));
        device.finish();
        const std::vector<Pick> picks = ended();
        ASSERT_EQ(picks.size(), 1U);
        EXPECT_EQ(picks[0].outcome, PickOutcome::Cancelled);
    }
}

TEST_F(DevicePicks, FindAllOfAThousandObjectsAfterOneIsRefusedANaN) {
    // One for each pixel.
    studio.lens.projection = Orthographic{.height = 25.0F, .far_plane = 20.0F};
    studio.lens.size = {40, 25};
    const MeshId mesh = ok(studio.scene.add_mesh(ok(Mesh::create(quad()))));
    const MaterialId material = ok(studio.scene.add_material({}));
    const auto pixel_of = [](std::uint32_t i) { return glm::uvec2(i % 40, i / 40); };
    const auto place_of = [&](std::uint32_t i, double z) {
        return Transform{{pixel_of(i).x - 19.5, 12.0 - pixel_of(i).y, z}};
    };
    std::vector<ObjectId> tiles;
    tiles.reserve(1000);
    for (std::uint32_t i = 0; i < 1000; ++i) {
        tiles.push_back(ok(studio.scene.create(
            {.appearance = {.mesh = mesh, .material = material}, .transform = place_of(i, 0)})));
    }
    EXPECT_TRUE(fails(studio.scene.set_transform(
                          tiles[500], place_of(500, std::numeric_limits<double>::quiet_NaN())),
                      ErrorCode::NotFinite, std::to_string(tiles[500].index)));

    ok(studio.scene.set_camera(studio.camera, studio.lens));
    for (std::uint32_t i = 0; i < 1000; ++i) {
        ask(pixel_of(i));
    }
    ok(device->draw(studio.frame(), {{.camera = studio.camera, .read = {.objects = true}}}));
    const vulkan::Readback ids = device.finish().at(0);
    const std::vector<Pick> picks = ended();
    std::vector<ObjectId> picked;
    std::vector<ObjectId> pictured;
    for (std::uint32_t i = 0; i < 1000; ++i) {
        picked.push_back(picks.at(i).object);
        ASSERT_LT(ids.objects[i], ids.instances.size());
        pictured.push_back(ids.instances[ids.objects[i]].object);
    }
    EXPECT_EQ(picked, tiles);
    EXPECT_EQ(pictured, tiles);

    ok(studio.scene.set_transform(tiles[500], place_of(500, 1)));
    expect_hit(place_of(500, 1).position, tiles[500]);
}

TEST(DeviceCounts, ComeBackForEachCameraAndNeverReachAReplacedScene) {
    PlainStudio studio;
    studio.add(cube(), {});
    studio.add(quad(), {}, {{100, 0, 0}});
    const CameraId other = ok(studio.scene.add_camera(studio.lens, {{100, 0, 5}}));
    const vulkan::Outputs both{{.camera = other, .read = {.color = true}}, studio.color()[0]};
    SlowDevice device({.samples = 1, .frames_in_flight = 3});
    for (int frame = 0; frame < 3; ++frame) {
        ok(device->draw(studio.frame(), both));
    }
    device.leave_pending(1);
    studio.preparer.drain_feedback(studio.scene);
    const CameraFigures first = studio.preparer.device_figures(studio.camera).value();
    EXPECT_EQ(first.frame, 2U);
    EXPECT_EQ(first.total.triangles, 2U * 12);
    EXPECT_EQ(first.total.milliseconds > first.latest.milliseconds, !tested_device().bare);
    EXPECT_EQ(studio.preparer.device_figures(other).value().total.triangles, 2U * 2);

    ok(studio.scene.clear());
    studio.camera = ok(studio.scene.add_camera(studio.lens));
    static_cast<void>(studio.frame());
    device.finish();
    studio.preparer.drain_feedback(studio.scene);
    EXPECT_FALSE(studio.preparer.device_figures(studio.camera));
}

TEST(StrictDevice, ReadsBackTheSameDepthsNormalsObjectsAndPicks) {
    PlainStudio studio({31, 17});
    studio.add(ball(), {}, {.position = {-1, 0, 0}, .scale = {3, 3, 3}});
    studio.add(cube(), {}, {{2, 0, 0}, turned(40, {0, 1, 0})});
    ok(studio.scene.set_camera(studio.camera, studio.lens));
    const auto findings = [&](bool strict) {
        SlowDevice device({.samples = 1}, strict);
        ok(studio.preparer.request_pick(studio.scene, studio.camera, {12, 8}));
        ok(device->draw(studio.frame(),
                        {{.camera = studio.camera, .read = {true, true, true, true}}}));
        const vulkan::Readback view = device.finish().at(0);
        const auto all = [](auto span) { return std::vector(span.begin(), span.end()); };
        EXPECT_EQ(std::set(view.objects.begin(), view.objects.end()).size(), 3U);
        return std::tuple(all(view.rgba), all(view.depth), all(view.normals), all(view.objects),
                          studio.preparer.take_picks(studio.scene).at(0).position.z);
    };
    EXPECT_EQ(findings(true), findings(false));
}

} // namespace
} // namespace stillframe::test
