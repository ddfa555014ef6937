// Calibrated lenses, what a read-back says of its camera, worlds whose up is +Z, and labels.

#include "fixture.hpp"

#include <glm/ext/matrix_clip_space.hpp>

namespace stillframe::test {
namespace {

/// Its pixels are not square, and its centre is far from the picture's.
constexpr Pinhole askew{.fx = 70, .fy = 50, .cx = 12.25F, .cy = 30.5F};

TEST(Cameras, APinholeSeesAPointWhereOpenCvWould) {
    Studio studio;
    studio.lens.projection = askew;
    studio.lens.size = {64, 48};
    // A speck, a fifth of a pixel wide and 5 m ahead, that only the centre of (40, 9) can meet.
    const glm::dvec3 speck{5 * (40 - 12.25) / 70, -5 * (9 - 30.5) / 50, 0};
    studio.add(quad(), unlit(red), {.position = speck, .scale = glm::vec3(0.015F, 0.02F, 1)});
    ok(studio.scene.set_camera(studio.camera, studio.lens));
    ok(studio.preparer.request_pick(studio.scene, studio.camera, {40, 9}));
    const vulkan::Readback seen = studio.read({.depth = true});

    EXPECT_EQ(std::ranges::count_if(seen.depth, [](float depth) { return depth < 9; }), 1);
    EXPECT_NEAR(seen.depth[9 * 64 + 40], 5.0F, 1e-5F);
    EXPECT_EQ(seen.intrinsics, glm::mat3(70, 0, 0, 0, 50, 0, 12.25F, 30.5F, 1));
    EXPECT_FALSE(seen.orthographic);
    EXPECT_EQ(seen.pose.linear, glm::mat3(1, 0, 0, 0, -1, 0, 0, 0, -1));
    EXPECT_EQ(seen.pose.position, glm::dvec3(0, 0, 5));
    EXPECT_LT(glm::distance(studio.preparer.take_picks(studio.scene).at(0).position, speck), 1e-5);
}

TEST(Cameras, APinholeThatCannotFormAPictureIsRefusedByName) {
    Scene scene;
    const auto refusal = [&](const Pinhole& lens) {
        const auto added = scene.add_camera({.projection = lens});
        return added ? "" : added.error().message;
    };
    constexpr float endless = std::numeric_limits<float>::infinity();
    EXPECT_TRUE(refusal({}).starts_with("fx is 0 and fy is 0"));
    EXPECT_TRUE(refusal({50, -50}).starts_with("fx is 50 and fy is -50"));
    EXPECT_TRUE(refusal({endless, 50}).starts_with("fx is inf"));
    EXPECT_TRUE(refusal({50, 50, 0, endless}).starts_with("cx is 0 and cy is inf"));
    EXPECT_TRUE(refusal({50, 50, 0, 0, 2, 1}).starts_with("the near plane"));
    EXPECT_EQ(scene.object_count(), 0U);
}

TEST(Cameras, DepthIntrinsicsAndPoseGiveTheWorldBackThroughEveryLens) {
    Studio studio;
    studio.lens.size = {64, 48};
    const glm::dvec3 far_away{3e6, -2e6, 1e6};
    studio.add(quad(), unlit(red), {.position = far_away, .scale = glm::vec3(30)});
    ok(studio.scene.set_transform(studio.camera,
                                  look_at(far_away + glm::dvec3(1, 2, 5), far_away, {1, 3, 0})));
    constexpr ClipSpace gl{DepthRange::MinusOneToOne};
    for (const Projection& projection : std::initializer_list<Projection>{
             askew, Perspective{}, Orthographic{.height = 4},
             CustomProjection{3.0F * glm::frustumRH_NO(0.2F, -0.5F, -0.1F, 0.4F, 1.F, 50.F), gl},
             CustomProjection{glm::orthoRH_NO(-1.0F, 3.0F, -2.0F, 0.5F, 1.0F, 50.0F), gl}}) {
        studio.lens.projection = projection;
        const vulkan::Readback seen = studio.read({.depth = true});
        const Snapshot frame = studio.frame();
        for (const glm::uvec2 pixel : {glm::uvec2(0, 0), {63, 0}, {20, 30}, {63, 47}}) {
            const glm::dvec3 point = point_under(seen, pixel);
            EXPECT_NEAR(point.z, far_away.z, 5e-3) << projection.index();
            EXPECT_LT(
                glm::distance(screen_point(frame.cameras()[0], point), glm::dvec2(pixel) + 0.5),
                1e-3)
                << projection.index();
        }
    }
}

/// A lit yard under the sky, with a sun, a lamp and a billboard, all turned by `world`.
struct TurnedYard : Studio {
    explicit TurnedYard(const glm::quat& world = {1, 0, 0, 0}) {
        const auto in_world = [&](const Transform& upright) {
            return (Affine(Transform{.rotation = world}) * Affine(upright)).decomposed();
        };
        lens.cascades = {.count = 2, .distance = 12};
        lens.style = {};
        ok(scene.set_sky({.haze = 0.02F, .rotation = world}));
        ok(scene.add_light({.shadow_resolution = 512}, in_world(look_at({-2, 2, 1}, {0, 0, 0}))));
        ok(scene.add_light(
            {.kind = LightKind::Point, .color = red, .range = 1.5F, .casts_shadows = false},
            in_world({{3, -0.5, 0.5}})));
        add(quad(), {}, in_world({{0, -1, 0}, turned(-90, {1, 0, 0}), {14, 14, 1}}));
        add(ball(), {}, in_world({{2, -0.4, 0}}));
        add(ball(), {}, in_world({{-2, -0.4, 0}}));
        add(quad(), {.base_color = green, .surface = {.billboard = true}},
            in_world({.position = {3.5, 1, -1}, .scale = {0.5F, 1, 1}}));
        ok(scene.set_transform(
            camera, look_at(world * glm::vec3(0, 0.3F, 5), {0, 0, 0}, world * glm::vec3(0, 1, 0))));
    }
};

/// Shadow maps are fitted to each view, so the edges of shadows may differ a little.
void expect_same_yard(const vulkan::Picture& a, const vulkan::Picture& b) {
    ASSERT_EQ(a.size, b.size);
    std::size_t far_apart = 0;
    for (std::size_t i = 0; i < a.rgba.size(); ++i) {
        far_apart += std::abs(a.rgba[i] - b.rgba[i]) > 3 ? 1 : 0;
    }
    EXPECT_LT(far_apart, a.rgba.size() / 100);
}

TEST(Cameras, ALensWhoseCentreIsOutsideThePictureSeesAPieceOfAWiderOne) {
    TurnedYard yard;
    yard.lens.projection = Pinhole{80, 80, 79.5F, 47.5F};
    yard.lens.size = {160, 96};
    const Shot whole = yard.shoot();
    vulkan::Picture piece{{64, 64}};
    for (std::size_t row = 20; row < 20 + 64; ++row) {
        const auto bytes = std::span(whole.picture.rgba).subspan(4 * (row * 160 + 96), 256);
        piece.rgba.insert(piece.rgba.end(), bytes.begin(), bytes.end());
    }

    yard.lens.projection = Pinhole{80, 80, 79.5F - 96, 47.5F - 20};
    yard.lens.size = piece.size;
    const Shot shifted = yard.shoot();
    expect_same_yard(shifted.picture, piece);
    EXPECT_EQ(shifted.frame.cameras()[0].opaque.count, whole.frame.cameras()[0].opaque.count - 1)
        << "the ball on the left is culled";
}

TEST(Cameras, AWorldWhoseUpIsZLooksTheSame) {
    EXPECT_TRUE(near({z_up * glm::vec3(1, 2, 3), 0}, {1, -3, 2, 0}, 1e-6F));
    TurnedYard upright;
    TurnedYard lying(z_up);
    upright.lens.projection = lying.lens.projection = askew;
    expect_same_yard(lying.shoot().picture, upright.shoot().picture);
}

TEST(Labels, AreTheLowBitsOfUserDataAndZeroForNothing) {
    Studio studio;
    const auto add = [&](double x, std::uint64_t user_data) {
        const ObjectId object = studio.add(quad(), unlit(red), {{x, 0, 0}});
        ok(studio.scene.set_settings(object, {.user_data = user_data}));
        return object;
    };
    const ObjectId left = add(-1.5, 7);
    add(0, 0x5'ffff'fffe);
    add(1.5, 7);
    const auto row_of = [](const vulkan::Readback& seen) {
        const auto row = seen.labels.subspan(std::size_t{32} * 64);
        return std::array{row[8], row[20], row[32], row[56]};
    };

    const vulkan::Readback alone = studio.read({.labels = true});
    EXPECT_EQ(row_of(alone), (std::array{7U, 0U, 0xffff'fffeU, 7U}));
    EXPECT_EQ(std::ranges::count(alone.labels, 7U), 2 * 16 * 16);
    EXPECT_TRUE(alone.objects.empty());

    ok(studio.scene.set_settings(left, {.user_data = 9}));
    ok(studio.preparer.request_pick(studio.scene, studio.camera, {8, 32}));
    const vulkan::Readback both = studio.read({.color = true, .objects = true, .labels = true});
    EXPECT_EQ(row_of(both), (std::array{9U, 0U, 0xffff'fffeU, 7U}));
    EXPECT_EQ(both.instances[both.objects[32 * 64 + 8]].object, left);
    EXPECT_EQ(studio.preparer.take_picks(studio.scene).at(0).object, left);
    EXPECT_EQ(row_of(alone)[0], 7U);
}

} // namespace
} // namespace stillframe::test
