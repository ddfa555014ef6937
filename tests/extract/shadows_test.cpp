#include "support/dice.hpp"
#include "support/stage.hpp"

namespace stillframe::test {
namespace {

glm::dvec3 in_texels(const View& view, const glm::dvec3& world) {
    const glm::dvec4 clip =
        glm::dmat4(view.projection) * glm::dmat4(view.view) * glm::dvec4{world - view.origin, 1.0};
    return {(glm::dvec2(clip) / clip.w * 0.5 + 0.5) * double(view.size.width), clip.z / clip.w};
}

/// A random point that the camera sees, at that depth.
glm::dvec3 seen_point(const View& camera, Dice& dice, float depth) {
    const glm::vec4 axis = camera.projection * glm::vec4{0, 0, -depth, 1};
    const glm::dvec4 point =
        glm::inverse(glm::dmat4(camera.projection) * glm::dmat4(camera.view)) *
        glm::dvec4{glm::clamp(glm::vec2(dice.within(1.5F)), -1.0F, 1.0F), axis.z / axis.w, 1};
    return camera.origin + glm::dvec3(point) / point.w;
}

/// Puts a speck between the sun and a point of each cascade's slice, and looks for it there.
void expect_cascades_to_serve_their_slices(Stage& stage, Dice& dice, float near_plane) {
    const Snapshot empty = stage.seal();
    const glm::dvec3 travel = empty.lights()[0].direction;
    float start = near_plane;
    for (std::size_t index = 1; index < empty.views().size(); ++index) {
        const View& cascade = empty.views()[index];
        const glm::dvec3 receiver =
            seen_point(empty.views()[0], dice, dice.one_in(2) ? start : cascade.cascade_end);
        const glm::dvec3 texel = in_texels(cascade, receiver);
        const double margin = shadow_margin_texels - 0.01;
        EXPECT_TRUE((Box{{margin, margin, 0}, {1024 - margin, 1024 - margin, 1}}.contains(texel)));

        ObjectDesc speck = stage.cube_at(receiver - travel * double{dice.between(0, 400)},
                                         Mobility(dice.below(2)));
        speck.transform.scale = glm::vec3{1e-3F};
        const ObjectId id = ok(stage.scene.create(speck));
        EXPECT_TRUE(entry_of(stage.seal(), id, index));
        ok(stage.scene.destroy(id));
        start = std::max(near_plane,
                         std::min(cascade.cascade_end, cascade.cascade_end * cascade_overlap));
    }
}

TEST(Cascades, HoldEveryReceiverAndKeepEveryCasterOfIt) {
    Dice dice(11);
    Stage stage;
    const LightId sun = stage.add_sun();
    for (int i = 0; i < 120 && !HasFailure(); ++i) {
        const float near_plane = std::array{0.05F, 5.0F, -10.0F}[i % 3];
        const Projection lens = near_plane < 0 || dice.one_in(2)
                                    ? Projection{Orthographic{30, near_plane, 100}}
                                    : Projection{Perspective{1.2F, near_plane}};
        ok(stage.scene.set_camera(stage.camera, {.projection = lens}));
        const glm::quat facing = dice.rotation();
        ok(stage.scene.set_transform(stage.camera, {dice.within(100), facing}));
        ok(stage.scene.set_transform(sun, {.rotation = i % 7 == 0 ? facing : dice.rotation()}));
        expect_cascades_to_serve_their_slices(stage, dice, near_plane);
    }
}

TEST(Cascades, KeepASlabFarOverheadAsTheCameraCirclesItsShadow) {
    Stage stage;
    stage.add_sun();
    const ObjectId slab = stage.add_cube({0, 300, 0}, Mobility::Still);
    const ObjectId elsewhere = stage.add_cube({500, 300, 0}, Mobility::Still);
    ObjectDesc ghost = stage.cube_at({0, 200, 0});
    ghost.settings.casts_shadows = false;
    const ObjectId no_shadow = ok(stage.scene.create(ghost));
    for (int step = 0; step < 36; ++step) {
        const double angle = step * 0.1745;
        ok(stage.scene.set_transform(
            stage.camera, look_at({20 * std::cos(angle), 5, 20 * std::sin(angle)}, {0, 0, 0})));
        const Snapshot frame = stage.seal();
        EXPECT_FALSE(entry_of(frame, slab));
        EXPECT_TRUE(casts_shadow(frame, slab));
        EXPECT_FALSE(casts_shadow(frame, elsewhere) || casts_shadow(frame, no_shadow));
    }
}

TEST(Cascades, MoveOnlyInWholeTexels) {
    Dice dice(5);
    Stage stage;
    stage.add_sun({1, -2, 0.5});
    const Snapshot first = stage.seal();
    for (int step = 0; step < 20; ++step) {
        ok(stage.scene.set_transform(stage.camera, {dice.within(3), dice.rotation()}));
        const Snapshot frame = stage.seal();
        for (std::size_t view = 1; view < frame.views().size(); ++view) {
            const glm::dvec2 shift = in_texels(frame.views()[view], {1, 0, -2}) -
                                     in_texels(first.views()[view], {1, 0, -2});
            EXPECT_LT(glm::distance(shift, glm::round(shift)), 0.01);
        }
    }
}

TEST(Lamps, AreSelectedByReachAndKeepCastersFromOffScreen) {
    Stage stage;
    ok(stage.scene.add_camera({}, {.position = {1, 0, 0}}));
    ok(stage.scene.add_light({.kind = LightKind::Point, .range = 20}, {.position = {0, 0, 10}}));
    ok(stage.scene.add_light({.kind = LightKind::Spot, .range = 20}, {.position = {0, 0, 10}}));
    ok(stage.scene.add_light({.kind = LightKind::Point, .range = 5}, {.position = {0, 0, 10}}));
    const ObjectId between = stage.add_cube({0, 0, 5});
    const Snapshot frame = stage.seal();

    const std::span lights = frame[frame.views()[0].lights];
    ASSERT_EQ(lights.size(), 2U);
    ASSERT_EQ(lights[0].shadows.count, 6U);
    ASSERT_EQ(lights[1].shadows.count, 1U);
    EXPECT_EQ(frame[frame.views()[1].lights][0].shadows, lights[0].shadows);
    EXPECT_FALSE(entry_of(frame, between));
    EXPECT_TRUE(entry_of(frame, between, lights[1].shadows.first));
    for (std::uint32_t face = 0; face < 6; ++face) {
        EXPECT_EQ(entry_of(frame, between, lights[0].shadows.first + face).has_value(), face == 5);
    }
}

TEST(Lamps, OfAModelRideOnItsJoints) {
    ModelDesc desc = figure_desc();
    desc.lights.push_back({.light = {.kind = LightKind::Point}, .mount = {.joint = 1}});
    Stage stage;
    ok(stage.scene.set_animation(ok(stage.scene.spawn(ok(Model::create(desc)), {{0, 0, -3}})),
                                 {{0, 0.5}}));
    EXPECT_EQ(stage.seal().lights()[0].position, (glm::dvec3{12.5, 0.5, -3}));
}

TEST(Lamps, AndSunsAreBlockedOnlyByTheirShadowLayersWhateverTheCameraSees) {
    for (const LightKind kind : {LightKind::Directional, LightKind::Spot, LightKind::Point}) {
        Stage stage;
        ok(stage.scene.set_camera(stage.camera, {.layers = 0b001}));
        ok(stage.scene.add_light({.kind = kind, .range = 20, .shadow_layers = 0b110},
                                 look_at({0, 5, -10}, {0, 0, -10})));
        for (std::uint32_t layers = 0; layers < 8; ++layers) {
            const ObjectId id = stage.add_cube({0, 0, -10}, Mobility(layers / 4));
            ok(stage.scene.set_settings(id, {.layers = layers}));
            const Snapshot frame = stage.seal();
            EXPECT_EQ(entry_of(frame, id).has_value(), (layers & 0b001) != 0) << layers;
            EXPECT_EQ(casts_shadow(frame, id), (layers & 0b110) != 0) << layers;
        }
    }
}

TEST(Lamps, AndSunsLightOnlyForCamerasThatShareALayerOnceTheyAreGivenSome) {
    for (const LightKind kind : {LightKind::Directional, LightKind::Spot, LightKind::Point}) {
        Stage stage;
        ok(stage.scene.set_camera(stage.camera, {.layers = 0b001}));
        ok(stage.scene.add_camera({.layers = 0b010}));
        ok(stage.scene.add_camera({.layers = 0b110}));
        const LightId light = ok(stage.scene.add_light({.kind = kind, .range = 20}, {{0, 0, -5}}));
        const auto lit_cameras = [&] {
            const Snapshot frame = stage.seal();
            std::vector<std::uint32_t> lights;
            for (const View& view : frame.cameras()) {
                lights.push_back(view.lights.count);
            }
            EXPECT_EQ(frame.views().size() > 3, std::ranges::max(lights) > 0) << "shadow views";
            return lights;
        };
        EXPECT_EQ(lit_cameras(), (std::vector{1U, 1U, 1U}));
        ok(stage.scene.set_settings(light, ok(stage.scene.settings(light))));
        EXPECT_EQ(lit_cameras(), (std::vector{1U, 1U, 1U}));
        ok(stage.scene.set_settings(light, {.layers = 0b001}));
        EXPECT_EQ(lit_cameras(), (std::vector{1U, 0U, 0U}));
        ok(stage.scene.set_settings(light, {.layers = 0b100}));
        EXPECT_EQ(lit_cameras(), (std::vector{0U, 0U, 1U}));
        ok(stage.scene.set_settings(light, {.layers = 0b1000}));
        EXPECT_EQ(lit_cameras(), (std::vector{0U, 0U, 0U}));
    }
}

TEST(Lamps, OfAModelLightOnlyForCamerasThatShareALayerThatItWasGiven) {
    Stage stage;
    ok(stage.scene.set_camera(stage.camera, {.layers = 0b01}));
    ok(stage.scene.add_camera({.layers = 0b10}));
    const ModelRef lantern = ok(Model::create(
        {.parts = {{.mesh = cube_mesh()}}, .lights = {{.light = {.kind = LightKind::Point}}}}));
    ok(stage.scene.set_settings(ok(stage.scene.spawn(lantern, {{0, 0, -5}})), {.layers = 0b10}));
    const Snapshot frame = stage.seal();
    EXPECT_EQ(frame.views()[0].lights.count, 0U);
    EXPECT_EQ(frame.views()[1].lights.count, 1U);
}

TEST(HostVolumes, GetTheCastersInAndBeforeThem) {
    Stage stage;
    const ObjectId above = stage.add_cube({50, 99, 50});
    const ObjectId beside = stage.add_cube({70, 0, 50});
    const std::array volumes{
        ShadowVolume{look_at({50, 10, 50}, {50, 0, 50}), Orthographic{10, 0, 20}}};
    const Snapshot frame = stage.seal({.shadow_volumes = volumes});
    EXPECT_EQ(frame.views()[1].kind, ViewKind::HostVolume);
    EXPECT_TRUE(entry_of(frame, above, 1));
    EXPECT_FALSE(entry_of(frame, beside, 1));
}

TEST(Cascades, TheFirstStaysNearWhenAskedHoweverFarTheyReach) {
    Stage stage;
    stage.add_sun();
    ok(stage.scene.set_camera(stage.camera, {.cascades = {.distance = 5000, .first_distance = 5}}));
    const Snapshot frame = stage.seal();
    ASSERT_EQ(frame.views().size(), 5U);
    for (std::size_t i = 1; i < 5; ++i) {
        EXPECT_NEAR(frame.views()[i].cascade_end, 0.5 * std::pow(10, i), 1e-2);
    }
    EXPECT_TRUE(fails(stage.scene.set_camera(stage.camera, {.cascades = {.first_distance = 0}}),
                      ErrorCode::InvalidArgument, "first cascade"));
}

} // namespace
} // namespace stillframe::test
