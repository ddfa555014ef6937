#include "support/stage.hpp"

#include <glm/ext/matrix_clip_space.hpp>

namespace stillframe::test {
namespace {

glm::vec3 on_screen(const View& view, const glm::vec3& point) {
    const glm::vec4 clip = view.projection * view.view * glm::vec4{point, 1.0F};
    return glm::vec3(clip) / clip.w;
}

TEST(Views, AHundredCamerasEachDrawTheirOwnObject) {
    Stage stage;
    ok(stage.scene.destroy(stage.camera));
    std::vector<ObjectId> ids;
    for (int i = 0; i < 100; ++i) {
        ok(stage.scene.add_camera({.projection = Perspective{.far_plane = 8}},
                                  {.position = {i * 20, 0, 0}}));
        ids.push_back(stage.add_cube({i * 20, 0, -5}, Mobility(i % 2)));
    }
    stage.add_sun();
    const Snapshot frame = stage.seal();
    ASSERT_EQ(frame.cameras().size(), 100U);
    EXPECT_EQ(frame.views().size(), 500U);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const std::vector entries = entries_in(frame, frame.cameras()[i]);
        ASSERT_EQ(entries.size(), 1U);
        EXPECT_EQ(entries[0].instance.object, ids[i]);
    }
}

TEST(Views, NearOnesShareInstancesAndFarOnesShareOnlyThePalette) {
    Stage stage;
    ok(stage.scene.add_camera({}, {.position = {3, 0, 0}}));
    ok(stage.scene.add_camera({}, {.position = {0, 0, 5000}}));
    const ObjectId id = ok(stage.scene.spawn(figure_model(), {.position = {0, 0, -10}}));
    const Snapshot frame = stage.seal();
    EXPECT_EQ(entry_of(frame, id, 0)->index, entry_of(frame, id, 1)->index);
    EXPECT_NE(entry_of(frame, id, 0)->index, entry_of(frame, id, 2)->index);
    EXPECT_EQ(entry_of(frame, id, 2)->position.z, -10.0);
    EXPECT_EQ(frame.figures().retained_objects, 1U);
    EXPECT_EQ(frame.figures().unique_poses, 1U);
}

TEST(Views, AnInfiniteFarPlaneKeepsTheDistantAndStillHasFiniteCascades) {
    Stage stage;
    ok(stage.scene.set_camera(stage.camera, {.projection = Perspective{.near_plane = 0.05F}}));
    stage.add_sun({1, -1, 0});
    for (const Mobility mobility : {Mobility::Moving, Mobility::Still}) {
        const std::array ids{stage.add_cube({0, 0, -1}, mobility),
                             stage.add_cube({0, 0, -1e7}, mobility),
                             stage.add_cube({0, 0, 1}, mobility)};
        const Snapshot frame = stage.seal();
        EXPECT_TRUE(entry_of(frame, ids[0]));
        EXPECT_TRUE(entry_of(frame, ids[1]));
        EXPECT_FALSE(entry_of(frame, ids[2]));
        EXPECT_FLOAT_EQ(frame.views().back().cascade_end, 150.0F);
        EXPECT_GT(on_screen(frame.views()[0], {0, 0, -1e7}).z, 0.0F);
    }
}

TEST(Views, TenThousandKilometresOutAVertexLandsWhereItDoesAtHome) {
    const auto pixel_at = [](const glm::dvec3& home, int step) {
        Stage stage;
        const ObjectId id =
            ok(stage.scene.spawn(figure_model(), {.position = home + glm::dvec3{0.3, -0.7, -2}}));
        ok(stage.scene.set_animation(id, {{1, 0.3}}));
        ok(stage.scene.set_transform(stage.camera,
                                     {.position = home + glm::dvec3{0, 0, -0.001 * step}}));
        const Snapshot frame = stage.seal();
        const Entry entry = entry_of_part(frame, id, 0);
        const glm::vec3 vertex = frame.transforms()[entry.index].apply(
            frame.palettes()[entry.instance.palette + 1].apply(glm::vec3{0.5F}));
        return glm::vec2(on_screen(frame.views()[0], vertex)) * glm::vec2{640, 360};
    };
    for (int step = 0; step < 20; ++step) {
        EXPECT_LT(glm::distance(pixel_at(glm::dvec3{1e7}, step), pixel_at({}, step)), 0.1F);
    }
}

TEST(Views, TakeAndGiveMatricesInTheHostsClipSpace) {
    const ClipSpace gl{.depth = DepthRange::MinusOneToOne};
    const glm::mat4 matrix = glm::perspectiveRH_NO(1.0F, 2.0F, 0.5F, 50.0F);
    Stage stage;
    stage.preparer.set_settings({.clip_space = gl});
    ok(stage.scene.set_camera(stage.camera, {.projection = CustomProjection{matrix, gl}}));
    ok(stage.scene.add_camera({.projection = Perspective{1.0F, 0.5F, 50.0F}, .size = {200, 100}}));
    const ObjectId inside = stage.add_cube({0, 0, -49});
    const ObjectId beyond = stage.add_cube({0, 0, -52});
    const Snapshot frame = stage.seal();
    EXPECT_EQ(frame.views()[0].projection, matrix);
    for (glm::length_t column = 0; column < 4; ++column) {
        EXPECT_LT(glm::distance(frame.views()[1].projection[column], matrix[column]), 1e-5F);
    }
    EXPECT_TRUE(entry_of(frame, inside));
    EXPECT_FALSE(entry_of(frame, beyond));
}

TEST(Views, WithYDownAreFlippedOnTheWayInAndOnTheWayOut) {
    // Off centre, so that it sees only what is above its axis.
    const glm::mat4 upward = glm::frustumRH_ZO(-1.0F, 1.0F, 0.0F, 1.0F, 1.0F, 50.0F);
    glm::mat4 flip{1.0F};
    flip[1][1] = -1.0F;
    for (const bool given_down : {false, true}) {
        for (const bool wanted_down : {false, true}) {
            Stage stage;
            stage.preparer.set_settings({.clip_space = {DepthRange::ZeroToOne, wanted_down}});
            const CustomProjection lens{given_down ? flip * upward : upward,
                                        {DepthRange::ZeroToOne, given_down}};
            ok(stage.scene.set_camera(stage.camera, {.projection = lens}));
            const ObjectId above = stage.add_cube({0, 7.5, -10});
            const ObjectId below = stage.add_cube({0, -7.5, -10});
            const Snapshot frame = stage.seal();
            EXPECT_EQ(frame.clip_space().y_down, wanted_down);
            EXPECT_NEAR(on_screen(frame.views()[0], {0, 7.5F, -10}).y, wanted_down ? -0.5F : 0.5F,
                        1e-5F);
            EXPECT_TRUE(entry_of(frame, above));
            EXPECT_FALSE(entry_of(frame, below));
        }
    }
}

TEST(Views, WhatHasNoUsableBoundsNeverVanishes) {
    Stage stage;
    ok(stage.scene.replace_mesh(stage.cube, ok(Mesh::from_host({.handle = 42}))));
    const ObjectId id = stage.add_cube({0, 0, 1e6}, Mobility::Still);
    const Snapshot frame = stage.seal();
    EXPECT_EQ(frame.meshes()[entry_of(frame, id)->draw.mesh]->host_handle(), 42U);
    EXPECT_TRUE(frame.occlusion_tests().empty());
}

TEST(Views, TheWholeSceneIsThereForTheAskingAndCullingCanBeOff) {
    Stage stage;
    const ObjectId behind = stage.add_cube({0, 0, 50}, Mobility::Still);
    ok(stage.scene.add_light({.kind = LightKind::Point, .range = 1, .casts_shadows = false},
                             {.position = {0, 0, 50}}));
    EXPECT_EQ(stage.seal().figures().retained_objects, 0U);
    EXPECT_TRUE(stage.seal().lights().empty());

    const Snapshot whole = stage.seal({.whole_scene = true});
    EXPECT_FALSE(entry_of(whole, behind, 0));
    EXPECT_TRUE(entry_of(whole, behind, 1));
    EXPECT_EQ(whole.lights().size(), 1U);

    stage.preparer.set_settings({.culling = false});
    EXPECT_TRUE(entry_of(stage.seal(), behind, 0));
}

TEST(Views, ThePartsOfALargeModelAreCulledOneByOne) {
    ModelDesc level;
    for (int i = 0; i < 100; ++i) {
        level.parts.push_back(
            {.mesh = cube_mesh(), .mount = {.offset = Affine(Transform{{0, 0, 2 * i - 99}})}});
    }
    Stage stage;
    ok(stage.scene.spawn(ok(Model::create(level))));
    EXPECT_EQ(stage.seal().figures().draw_entries, 50U);
}

TEST(Decals, FollowTheCamerasAloneInPaintOrder) {
    Stage stage;
    stage.add_sun();
    const DecalId top = ok(stage.scene.add_decal(
        {.material = stage.white, .size = {2, 3, 4}, .order = 1}, {{0, 0, -5}}));
    const DecalId under = ok(stage.scene.add_decal({.material = stage.white}, {{0, 0, -5}}));
    ok(stage.scene.add_decal({.material = stage.white}, {{0, 20, -5}}));
    ok(stage.scene.add_decal({.material = stage.white, .layers = 0}, {{0, 0, -5}}));
    ok(stage.scene.remove_material(stage.white));
    const Snapshot frame = stage.seal();
    const std::span decals = frame[frame.views()[0].decals];
    ASSERT_EQ(decals.size(), 2U);
    EXPECT_EQ(decals[0].decal, under);
    EXPECT_EQ(decals[1].decal, top);
    EXPECT_EQ(decals[1].box.apply(glm::dvec3{0.5}), (glm::dvec3{1, 1.5, -3}));
    EXPECT_EQ(frame.materials().size(), 1U);
}

TEST(Requests, BadOnesAreNamed) {
    Stage stage;
    const auto prepare = [&](const FrameRequest& request) {
        return stage.preparer.prepare(stage.scene, request);
    };
    EXPECT_TRUE(fails(prepare({.blend = 2}), ErrorCode::InvalidArgument, "blend"));
    EXPECT_TRUE(
        fails(prepare({.debug_lines = std::array{DebugLine{}, DebugLine{.to = glm::dvec3{NAN}}}}),
              ErrorCode::NotFinite, "debug line 1"));
    EXPECT_TRUE(fails(prepare({.debug_meshes = std::array{DebugMesh{}}}),
                      ErrorCode::InvalidArgument, "null"));
    EXPECT_TRUE(fails(prepare({.shadow_volumes = std::array{ShadowVolume{.size = {}}}}),
                      ErrorCode::DegenerateCamera, "shadow volume 0"));
    stage.add_cube({});
}

} // namespace
} // namespace stillframe::test
