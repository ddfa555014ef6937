// The model test in tests/extract/model holds queries against brute force, over random edits.

#include "support/stage.hpp"

#include <gmock/gmock.h>

namespace stillframe::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

ObjectId hit_by(Scene& scene, const Ray& ray, const Query& query = {}) {
    return ok(scene.cast_ray(ray, query)).value_or(RayHit{}).object;
}

TEST(Rays, FindTheNearestFaceAndItsNormalFarFromTheOrigin) {
    Stage stage;
    const glm::dvec3 home{3e8, 0, 0};
    stage.add_cube(home + glm::dvec3{0, 0, -9}, Mobility::Still);
    const ObjectId nearer = stage.add_cube(home + glm::dvec3{0, 0, -5});
    ok(stage.scene.set_setting(nearer, &ObjectSettings::user_data, 77));
    const Ray ray{home + glm::dvec3{0.25, 0.125, 0}, {0, 0, -40}};
    const RayHit hit = ok(stage.scene.cast_ray(ray)).value();
    EXPECT_EQ(hit.object, nearer);
    EXPECT_EQ(hit.user_data, 77U);
    EXPECT_EQ(hit.distance, 4.5);
    EXPECT_EQ(hit.position, (home + glm::dvec3{0.25, 0.125, -4.5}));
    EXPECT_EQ(hit.normal, (glm::vec3{0, 0, 1}));
    EXPECT_EQ(hit.triangle, 3U);
    EXPECT_FALSE(hit_by(stage.scene, {ray.origin, ray.direction, 4.49}));
    EXPECT_FALSE(hit_by(stage.scene, {ray.origin, -ray.direction}));
}

TEST(Rays, DoNotSlipThroughEdgesCornersOrAFlattenedMesh) {
    Stage stage;
    const ObjectId cube = stage.add_cube({0, 0, -5});
    for (const float depth : {1.0F, 0.0F}) {
        ok(stage.scene.set_transform(cube, {{0, 0, -5}, {1, 0, 0, 0}, {1, 1, depth}}));
        for (int i = -50; i <= 50; ++i) {
            const glm::dvec3 on_diagonal{i / 100.0, -i / 100.0, -5 + depth / 2};
            const glm::dvec3 from{0.3, 0.7, 1.1};
            EXPECT_NEAR(ok(stage.scene.cast_ray({from, on_diagonal - from})).value().distance,
                        glm::distance(from, on_diagonal), 1e-9);
        }
    }
}

TEST(Queries, TakeBoundsAsSolidAndTrianglesAsASurface) {
    Stage stage;
    const ObjectId cube = stage.add_cube({0, 0, 0});
    const Query bounds{.against = Against::Bounds};
    EXPECT_EQ(ok(stage.scene.cast_ray({})).value().distance, 0.5);
    EXPECT_EQ(ok(stage.scene.cast_ray({}, bounds)).value().distance, 0.0);
    EXPECT_THAT(ok(stage.scene.overlapping(Sphere{.radius = 0.4})), IsEmpty());
    EXPECT_THAT(ok(stage.scene.overlapping(Sphere{.radius = 0.4}, bounds)), ElementsAre(cube));

    ok(stage.scene.set_transform(cube, {.rotation = glm::angleAxis(glm::radians(45.0F), y_axis)}));
    EXPECT_THAT(ok(stage.scene.overlapping(Box{{0.4, 0, 0.4}, {1, 1, 1}}, bounds)), IsEmpty());
    EXPECT_THAT(ok(stage.scene.overlapping(Box{{0.7, 0, 0}, {1, 1, 1}}, bounds)),
                ElementsAre(cube));
    EXPECT_THAT(ok(stage.scene.overlapping(Box{})), IsEmpty());
}

TEST(Queries, FollowAPoseThatNoFrameHasShown) {
    Stage stage;
    const ObjectId figure = ok(stage.scene.spawn(figure_model()));
    for (const Against against : {Against::Triangles, Against::Bounds}) {
        for (const double time : {0.2, 0.8}) {
            ok(stage.scene.set_animation(figure, {{0, time}}));
            const double x = 25 * time;
            EXPECT_EQ(hit_by(stage.scene, {{x, 0.5, 9}}, {.against = against}), figure);
            EXPECT_FALSE(hit_by(stage.scene, {{25 - x, 0.5, 9}}, {.against = against}));
        }
    }
}

TEST(Queries, FindWhatRidesOnAJointAndNotAHiddenPart) {
    Stage stage;
    const ObjectId figure = ok(stage.scene.spawn(figure_model()));
    const ObjectId shield = stage.add_cube({0, 3, 0});
    ok(stage.scene.set_parent(shield, figure, 1));
    const ObjectId boss =
        ok(stage.scene.create({stage.cube_at({}).appearance, {{0, 2, 0}}, shield}));
    ok(stage.scene.set_animation(figure, {{0, 0.8}}));
    EXPECT_EQ(hit_by(stage.scene, {{20, 0.5, 9}}), figure);
    EXPECT_EQ(hit_by(stage.scene, {{20, 3.5, 9}}), shield);
    EXPECT_EQ(hit_by(stage.scene, {{20, 5.5, 9}}), boss);
    EXPECT_FALSE(hit_by(stage.scene, {{20, 5.5, 9}}, {.ignored = figure}));
    ok(stage.scene.set_part_visible(figure, 0, false));
    EXPECT_THAT(ok(stage.scene.overlapping(Sphere{{20, 0, 0}, 9})), ElementsAre(shield, boss));
}

TEST(Queries, ChangeNoFrame) {
    std::vector<Matrix3x4> shown;
    for (const bool asks : {false, true}) {
        Stage stage;
        const ObjectId figure = ok(stage.scene.create({{figure_model()}, {}, {}, Mobility::Still}));
        for (const double time : {0.0, 0.1}) {
            std::ignore = stage.seal();
            ok(stage.scene.begin_step());
            ok(stage.scene.set_animation(figure, {{0, time}}));
            ok(stage.scene.set_transform(figure, {{0, time, -30}}));
        }
        if (asks) {
            ok(stage.scene.cast_ray({}));
        }
        ok(stage.scene.set_mobility(figure, Mobility::Moving));
        shown.push_back(stage.seal({.blend = 0.5F}).palettes()[1]);
    }
    EXPECT_EQ(shown[0], shown[1]);
}

TEST(Queries, NameBadArguments) {
    Stage stage;
    EXPECT_TRUE(fails(stage.scene.cast_ray({{NAN, 0, 0}}), ErrorCode::NotFinite, "ray's origin"));
    EXPECT_TRUE(fails(stage.scene.cast_ray({.direction = {0, INFINITY, 0}}), ErrorCode::NotFinite,
                      "ray's direction"));
    EXPECT_TRUE(fails(stage.scene.cast_ray({.direction = {0, 0, 0}}), ErrorCode::InvalidArgument,
                      "direction is zero"));
    EXPECT_TRUE(fails(stage.scene.cast_ray({.length = NAN}), ErrorCode::NotFinite, "length"));
    EXPECT_TRUE(
        fails(stage.scene.overlapping(Sphere{.radius = NAN}), ErrorCode::NotFinite, "radius"));
    EXPECT_TRUE(fails(stage.scene.overlapping(Box::unbounded()), ErrorCode::NotFinite, "corner"));
    const ObjectId gone = stage.add_cube({0, 0, 0});
    ok(stage.scene.destroy(gone));
    EXPECT_TRUE(
        fails(stage.scene.cast_ray({}, {.ignored = gone}), ErrorCode::StaleHandle, "to ignore"));
}

TEST(Settings, OneIsSetWithoutTheOthersAndVisibilityReachesDescendants) {
    Stage stage;
    const ObjectId door = stage.add_cube({0, 0, -5}, Mobility::Still);
    const ObjectId handle = ok(stage.scene.create({stage.cube_at({}).appearance, {}, door}));
    const ObjectId screw = ok(stage.scene.create({stage.cube_at({}).appearance, {}, handle}));
    const ObjectId hinge = ok(stage.scene.create({.parent = door}));
    EXPECT_THAT(ok(stage.scene.children(door)), ElementsAre(handle, hinge));
    EXPECT_THAT(ok(stage.scene.children(screw)), IsEmpty());

    ok(stage.scene.set_setting(screw, &ObjectSettings::user_data, 5));
    ok(stage.scene.set_setting(screw, &ObjectSettings::pickable, false));
    for (const bool visible : {true, false, true}) {
        ok(stage.scene.set_visible(door, visible));
        EXPECT_EQ(ok(stage.scene.settings(screw)),
                  (ObjectSettings{.user_data = 5, .pickable = false}));
        EXPECT_EQ(entry_of(stage.seal(), screw).has_value(), visible);
        EXPECT_EQ(hit_by(stage.scene, {}), visible ? door : ObjectId{});
    }

    ok(stage.scene.set_visible(handle, false));
    ok(stage.scene.set_visible(door, false));
    const ObjectId knocker = ok(stage.scene.create({stage.cube_at({}).appearance, {}, door}));
    ok(stage.scene.set_setting(knocker, &ObjectSettings::visible, true));
    EXPECT_FALSE(entry_of(stage.seal(), knocker));
    ok(stage.scene.set_visible(door, true));
    EXPECT_TRUE(entry_of(stage.seal(), knocker));
    EXPECT_FALSE(entry_of(stage.seal(), screw)) << "the handle is hidden in its own right";
    ok(stage.scene.set_parent(screw, door));
    EXPECT_TRUE(entry_of(stage.seal(), screw));
}

} // namespace
} // namespace stillframe::test
