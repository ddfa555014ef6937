#include "fixture.hpp"

#include "vulkan/passes/lighting/shadow_layout.hpp"

namespace stillframe::test {
namespace {

const glm::quat face_up = turned(-90, {1, 0, 0});

/// A white floor at y = 0, seen in perspective from above and to one side.
struct Yard : Studio {
    Yard() {
        lens.projection = Perspective{};
        lens.size = {96, 96};
        add(quad(), {}, {.rotation = face_up, .scale = {400, 400, 1}});
        stand({0, 6, 8});
    }
    void stand(const glm::dvec3& eye, const glm::dvec3& target = {0, 0, 0}) {
        ok(scene.set_transform(camera, look_at(eye, target)));
    }
};

bool in_shadow(const Shot& shot, const glm::dvec3& point) {
    return shot.at(point) == black;
}

bool in_light(const Shot& shot, const glm::dvec3& point) {
    return shot.at(point).g > 0.1F;
}

TEST(Shadows, EachKindOfLightCastsOneUnlessToldNotTo) {
    for (const LightKind kind : {LightKind::Directional, LightKind::Spot, LightKind::Point}) {
        for (const bool casts : {true, false}) {
            Yard yard;
            yard.add(cube(), {}, {.position = {0, 3, 0}});
            const float intensity = kind == LightKind::Directional ? 2.0F : 80.0F;
            yard.shine({.kind = kind, .intensity = intensity, .casts_shadows = casts}, {0, 6, 0});
            const Shot shot = yard.shoot();
            EXPECT_EQ(in_shadow(shot, {0, 0, 0}), casts);
            EXPECT_TRUE(in_light(shot, {2, 0, 0}));
        }
    }
}

TEST(Shadows, ASunThatCastsNoneShinesIntoTheShadowOfOneThatDoes) {
    Yard yard;
    yard.add(cube(), {}, {.position = {0, 3, 0}});
    yard.shine({.color = red, .intensity = 2.0F}, {0, 6, 0});
    yard.shine({.color = green, .intensity = 2.0F, .casts_shadows = false}, {0, 6, 0});
    const Shot shot = yard.shoot();
    EXPECT_TRUE(near(shot.at({0, 0, 0}), {0, 0.62F, 0, 1}, 0.02F));
    EXPECT_TRUE(near(shot.at({2, 0, 0}), {0.62F, 0.62F, 0, 1}, 0.02F));
}

TEST(Shadows, APointLightCastsThemOnAllSixSides) {
    Studio studio;
    studio.lens.projection = Perspective{};
    studio.add(cube(), {.surface = {.double_sided = true}}, {.scale = glm::vec3(12.0F)});
    studio.shine({.kind = LightKind::Point, .intensity = 60.0F, .shadow_resolution = 256},
                 {0, 0, 0}, {0, 0, -1});
    for (int side = 0; side < 6; ++side) {
        glm::dvec3 ahead{0.0};
        glm::dvec3 aside{0.0};
        ahead[side / 2] = side % 2 == 0 ? 6.0 : -6.0;
        aside[(side / 2 + 1) % 3] = 1.2;
        const ObjectId blocker =
            studio.add(cube(), {}, {.position = (ahead + aside) / 6.0, .scale = glm::vec3(0.2F)});
        ok(studio.scene.teleport(studio.camera, look_at(ahead * 0.3, ahead)));
        const Shot shot = studio.shoot();
        EXPECT_TRUE(in_shadow(shot, ahead + aside)) << side;
        EXPECT_TRUE(in_light(shot, ahead - aside)) << side;
        ok(studio.scene.destroy(blocker));
    }
}

TEST(Shadows, ASurfaceNeverShadowsItself) {
    for (const LightKind kind : {LightKind::Directional, LightKind::Point}) {
        for (const double height : {0.2, 2.0, 20.0}) {
            const auto picture = [&](bool casts) {
                Yard yard;
                yard.stand({0, 2, 8});
                yard.shine({.kind = kind, .intensity = 30.0F, .casts_shadows = casts},
                           {3, height, 1});
                return yard.shoot().picture;
            };
            EXPECT_EQ(differing_pixels(picture(true), picture(false)), 0U) << height;
        }
    }
}

TEST(Shadows, ASlabFarOverheadAndNeverOnScreenCastsOneInEveryFrame) {
    Yard yard;
    yard.add(cube(), {}, {.position = {0, 300, 0}, .scale = {3, 0.2F, 3}});
    yard.shine({}, {0, 1, 0});
    for (int step = 0; step < 8; ++step) {
        yard.stand({9 * std::cos(step * 0.8), 6, 9 * std::sin(step * 0.8)});
        const Shot shot = yard.shoot();
        EXPECT_TRUE(in_shadow(shot, {0, 0, 0})) << step;
        EXPECT_TRUE(in_light(shot, {3, 0, 0})) << step;
    }
}

TEST(Shadows, OneLongShadowIsUnbrokenFromCascadeToCascadeAndThenFades) {
    Yard yard;
    yard.lens.size = {64, 512};
    yard.lens.cascades.distance = 60.0F;
    yard.stand({0, 3, 0}, {0, 0, -8});
    yard.add(cube(), {}, {.position = {0, 40, -90}, .scale = {3, 1, 200}});
    yard.shine({}, {0, 1, 0});
    const Shot shot = yard.shoot();
    for (int metres = 4; metres < 48; ++metres) {
        EXPECT_TRUE(in_shadow(shot, {0, 0, -metres})) << metres;
    }
    EXPECT_TRUE(in_light(shot, {0, 0, -75}));
}

TEST(Shadows, TheirEdgesStayStillWhileTheCameraMoves) {
    Studio studio;
    studio.add(quad(), {}, {.scale = {40, 40, 1}});
    studio.add(cube(), {}, {{-4, 0, 8}, turned(20, {0, 0, 1})});
    studio.shine({.shadow_resolution = 64}, {-1, 0, 2});
    const Shot first = studio.shoot();
    ASSERT_TRUE(in_shadow(first, {0, 0, 0}));
    // By whole pixels, which are not whole texels.
    for (std::uint32_t step = 1; step < 5; ++step) {
        ok(studio.scene.set_transform(studio.camera, {.position = {step / 16.0, 0, 5}}));
        const vulkan::Picture moved = studio.shoot().picture;
        for (std::uint32_t x = 8; x < 56; ++x) {
            ASSERT_TRUE(near(color_at(moved, {x, 30}), color_at(first.picture, {x + step, 30})));
        }
    }
}

TEST(Shadows, HolesAndClearGlassLetLightThrough) {
    const PbrTexture half{
        ok(Texture::create({.size = {2, 1}, .rgba = {255, 255, 255, 255, 255, 255, 255, 40}})),
        {.magnify = Filter::Nearest}};
    for (const AlphaMode alpha : {AlphaMode::Mask, AlphaMode::Blend}) {
        Yard yard;
        yard.add(quad(), {.surface = {alpha}, .base_color_texture = half},
                 {{0, 20, 0}, face_up, {6, 3, 1}});
        yard.shine({}, {0, 1, 0});
        const Shot shot = yard.shoot();
        EXPECT_TRUE(in_shadow(shot, {-1.5, 0, 0}));
        EXPECT_TRUE(in_light(shot, {1.5, 0, 0}));
    }
}

TEST(Shadows, MirroredAndMorphedCastersCastThemWhereTheyAre) {
    Yard yard;
    yard.add(quad(), {}, {{-2, 20, 0}, face_up, {-2, 2, 1}});
    MeshDesc sliding = quad();
    sliding.morph_targets = {{.positions = std::vector(4, glm::vec3(1, 0, 0))}};
    const std::array weights{1.0F};
    ok(yard.scene.set_morph_weights(yard.add(sliding, {}, {{0, 20, 0}, face_up, {2, 2, 1}}),
                                    weights));
    yard.shine({}, {0, 1, 0});
    const Shot shot = yard.shoot();
    EXPECT_TRUE(in_shadow(shot, {-2, 0, 0}));
    EXPECT_TRUE(in_light(shot, {0, 0, 0}));
    EXPECT_TRUE(in_shadow(shot, {2, 0, 0}));
}

TEST(Shadows, EachOfFortyLampsCastsItsOwn) {
    Studio studio;
    studio.lens.size = {256, 256};
    studio.add(quad(), {}, {.scale = {4, 4, 1}});
    std::vector<glm::dvec3> places;
    for (std::uint32_t i = 0; i < 40; ++i) {
        const std::uint32_t row = i / 7;
        const glm::dvec3& place = places.emplace_back(i % 7 * 0.55 - 1.65, row * 0.55 - 1.5, 0.0);
        studio.add(quad(), unlit(red),
                   {.position = place + glm::dvec3(0.05, 0, 0.25), .scale = glm::vec3(0.05F)});
        studio.shine({.kind = LightKind::Spot,
                      .intensity = 0.5F,
                      .range = 1.0F,
                      .inner_cone = 0.3F,
                      .outer_cone = 0.45F,
                      .shadow_resolution = 64 + 8 * i},
                     place + glm::dvec3(0, 0, 0.5), place);
    }
    const Shot shot = studio.shoot();
    for (const glm::dvec3& place : places) {
        EXPECT_TRUE(in_shadow(shot, place + glm::dvec3(0.11, 0, 0)));
        EXPECT_TRUE(in_light(shot, place - glm::dvec3(0.11, 0, 0)));
    }
}

TEST(Shadows, MapsThatOverflowTheAtlasShrinkAndNoneIsDropped) {
    Yard yard;
    yard.shine({}, {1, 2, 1});
    for (int i = 0; i < 50; ++i) {
        yard.shine({.kind = LightKind::Point}, {0.1 * i, 2, 0});
    }
    const Snapshot frame = yard.frame();
    vulkan::ShadowLayout layout(frame, 4096);
    layout.add(frame.cameras()[0]);
    const Extent size = layout.pack();
    EXPECT_LE(std::max(size.width, size.height), 4096U);
    ASSERT_EQ(layout.tiles().size(), 4U + 50 * 6);
    EXPECT_EQ(layout.halved_count(), 50U * 6);

    for (const auto& [view, tile] : layout.tiles()) {
        EXPECT_EQ(tile.side, frame.views()[view].kind == ViewKind::Cascade ? 1024U : 128U);
        EXPECT_TRUE(tile.corner.x + tile.side <= size.width &&
                    tile.corner.y + tile.side <= size.height);
        for (const auto& [other_view, other] : layout.tiles()) {
            const bool overlap = glm::all(glm::lessThan(tile.corner, other.corner + other.side)) &&
                                 glm::all(glm::lessThan(other.corner, tile.corner + tile.side));
            ASSERT_EQ(overlap, view == other_view);
        }
    }
}

TEST(Shadows, AnOrthographicPictureEqualsTheOneWithCullingOffWhereverItsNearPlaneIs) {
    Yard yard;
    yard.set_sky(0.2F);
    const MeshRef box = ok(Mesh::create(cube()));
    for (int i = 0; i < 400; ++i) {
        const int row = i / 20;
        yard.add(box, Material(), {.position = {i % 20 * 2.1 - 20, 0.6 + i % 3, row * 2.1 - 20}});
    }
    const LightId sun = yard.shine({}, {1, 1, 0});
    float angle = 0.5F;
    for (const float near_plane : {0.05F, 5.0F, -10.0F}) {
        yard.lens.projection = Orthographic{14.0F, near_plane, 60.0F};
        angle += glm::radians(15.0F);
        ok(yard.scene.set_transform(sun, look_at({std::cos(angle), 1, std::sin(angle)}, {})));
        yard.preparer.set_settings({});
        const Shot culled = yard.shoot();
        yard.preparer.set_settings({.culling = false});
        const Shot whole = yard.shoot();
        EXPECT_LT(culled.frame.figures().draw_entries, whole.frame.figures().draw_entries);
        EXPECT_EQ(differing_pixels(culled.picture, whole.picture), 0U) << near_plane;
    }
}

} // namespace
} // namespace stillframe::test
