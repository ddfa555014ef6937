#include "slow_device.hpp"

#include <probe.glsl.hpp>
#include <shove.glsl.hpp>
#include <unsigned.glsl.hpp>

#include <gmock/gmock.h>

namespace stillframe::test {
namespace {

enum Shown : std::uint8_t {
    Parameters,
    Values,
    Time,
    Uv,
    First,
    Second,
    InMesh,
    InWorld,
    TimeOfDay
};

Material probe(Shown shown, Surface surface = {}) {
    static const MaterialLayoutRef layout = ok(vulkan::make_layout(shaders::probe_glsl));
    Material material(layout, surface);
    ok(material.set("shown", std::int32_t{shown}));
    return material;
}

Material shoved() {
    return Material(ok(vulkan::make_layout(shaders::shove_glsl)));
}

MeshRef quad_mesh() {
    return ok(Mesh::create(quad()));
}

TEST(OwnMaterials, HaveTheParametersAndTexturesThatTheirShaderDeclares) {
    Material material = probe(Parameters);
    EXPECT_THAT(material.layout()->desc().textures, testing::ElementsAre("first", "second"));
    ok(material.set("pair", glm::vec2(9, 0.25F)));
    ok(material.set("triple", glm::vec3(9, 9, 0.25F)));
    ok(material.set("single", 2.0F));
    glm::mat4 matrix(9.0F);
    matrix[3].y = 0.75F;
    ok(material.set("matrix", matrix));
    Studio studio;
    studio.add(quad_mesh(), material);
    EXPECT_TRUE(near(studio.shoot().at(0, 0), {0.25F, 0.5F, 0.75F, 1}));
}

TEST(OwnMaterials, SeeTheTimeTheirPlaceAndTheirTextures) {
    const TextureRef half = ok(Texture::create({.size = {1, 1}, .rgba = {128, 128, 128, 255}}));
    const auto shown = [&](Shown what, bool textured = true, double time = 0.3) {
        Material material = probe(what);
        ok(material.set_texture("first", textured ? half : nullptr));
        ok(material.set_texture("second", half));
        Studio studio;
        studio.add(quad_mesh(), material, {.position = {0, 0, 0.5}, .scale = {2, 2, 1}});
        return studio.shoot({.time = time}).at(0.53, 0.28);
    };
    EXPECT_TRUE(near(shown(Time), {0.3F, 0.075F, 0.25F, 1}));
    // A float cannot tell these times from others a minute away.
    EXPECT_TRUE(near(shown(Time, true, 1'800'000'003.3), {1, 0.825F, 0.75F, 1}));
    EXPECT_TRUE(near(shown(Time, true, -1'800'000'003.3), {0, 0.175F, 0.25F, 1}));
    EXPECT_TRUE(near(shown(TimeOfDay, true, 1.8e9), grey(1 / 3.0F)));
    EXPECT_TRUE(near(shown(TimeOfDay, true, -1.8e9), grey(2 / 3.0F)));
    EXPECT_TRUE(near(shown(Uv), {0.766F, 0.36F, 0, 1}));
    EXPECT_TRUE(near(shown(InMesh), {0.266F, 0.14F, 0, 1}));
    EXPECT_TRUE(near(shown(InWorld), {0.53F, 0.28F, 0.5F, 1}));
    EXPECT_TRUE(near(shown(First), grey(0.216F)));
    EXPECT_TRUE(near(shown(Second), grey(0.5F)));
    EXPECT_TRUE(near(shown(First, false), white));
}

TEST(OwnMaterials, LetALampOrTheSunThroughWhereTheyAreUnlit) {
    const auto floor_under = [](LightKind kind, const Material& shell, float size) {
        Studio studio;
        studio.lens.cascades = {.count = 1, .distance = 8};
        studio.add(quad(), {}, {.scale = {4, 4, 1}});
        studio.shine({.kind = kind, .intensity = 9, .shadow_resolution = 64}, {0, 0, 2});
        studio.add(ok(Mesh::create(cube())), shell,
                   {.position = {0, 0, 2}, .scale = glm::vec3(size)});
        return studio.shoot().at(1.2, 0).r;
    };
    const Material dark(shoved().layout(), {.double_sided = true});
    for (const auto& [kind, size] :
         {std::pair{LightKind::Point, 1.0F}, {LightKind::Directional, 50.0F}}) {
        EXPECT_GT(floor_under(kind, probe(Uv, {.double_sided = true}), size), 0.3F);
        EXPECT_EQ(floor_under(kind, dark, size), 0);
    }
}

TEST(OwnMaterials, GiveEachInstanceOfOneDrawItsOwnValuesAndTint) {
    Studio studio;
    const Appearance look{.mesh = ok(studio.scene.add_mesh(quad_mesh())),
                          .material = ok(studio.scene.add_material(probe(Values)))};
    const ObjectId left = ok(studio.scene.create({look, {.position = {-1, 0, 0}}}));
    const ObjectId right = ok(studio.scene.create({look, {.position = {1, 0, 0}}}));
    ok(studio.scene.set_values(left, {1, 0, 0.5F, 0}));
    ok(studio.scene.set_values(right, {0, 1, 1, 0}));
    ok(studio.scene.set_tint(right, {1, 1, 0.25F, 1}));
    for (const bool moving : {false, true, true}) {
        if (moving) {
            ok(studio.scene.set_transform(left, {.position = {-1, 0, 0.1}}));
        }
        const Shot shot = studio.shoot();
        EXPECT_EQ(shot.frame.draws().size(), 1U);
        EXPECT_TRUE(near(shot.at(-1, 0), {1, 0, 0.5F, 1}));
        EXPECT_TRUE(near(shot.at(1, 0), {0, 1, 0.25F, 1}));
    }
}

TEST(OwnMaterials, HaveTheSameHolesInPictureShadowAndDepth) {
    Studio studio;
    studio.lens.cascades = {.count = 1, .distance = 8};
    studio.add(quad(), {}, {.scale = {4, 4, 1}});
    const ObjectId caster =
        studio.add(quad_mesh(), probe(Values, {AlphaMode::Mask}), {.position = {-1, 0, 1}});
    studio.shine({}, {-1, 0, 1});
    for (const bool is_hole : {false, true, false}) {
        ok(studio.scene.set_values(caster, {1, 0, 0, is_hole ? 1 : 0}));
        const Shot shot = studio.shoot();
        EXPECT_EQ(shot.at(-1, 0) == red, !is_hole);
        EXPECT_EQ(shot.at(0, 0) == black, !is_hole);
        EXPECT_NEAR(studio.read({.depth = true}).depth[32 * 64 + 16], is_hole ? 5 : 4, 1e-4);
    }
}

TEST(OwnMaterials, PaintDecals) {
    Studio studio;
    studio.add(quad(), unlit(blue), {.scale = {4, 4, 1}});
    ok(studio.scene.add_decal({ok(studio.scene.add_material(probe(Uv))), {2, 2, 1}}));
    EXPECT_TRUE(near(studio.shoot().at(0.53, 0.28), {0.766F, 0.36F, 0, 1}, 0.02F));
}

TEST(OwnMaterials, AreRefusedByNameWhenTheyCannotBeDrawn) {
    const auto layout = vulkan::make_layout(shaders::unsigned_glsl);
    ASSERT_FALSE(layout);
    EXPECT_THAT(layout.error().message, testing::ContainsRegex("unsigned.glsl.*count.*must be"));
    EXPECT_FALSE(vulkan::make_layout({.name = "empty"}));

    MaterialLayoutDesc shrunk = probe(Time).layout()->desc();
    shrunk.parameters.pop_back();
    Studio studio;
    studio.add(quad_mesh(), Material(ok(MaterialLayout::create(shrunk))));
    const auto picture = shared_renderer().render(studio.frame());
    ASSERT_FALSE(picture);
    EXPECT_THAT(picture.error().message, testing::HasSubstr("probe.glsl"));
}

TEST(Displacement, MovesPictureShadowAndPickAlikeAndStopsAtItsBound) {
    Studio studio;
    studio.lens.cascades = {.count = 1, .distance = 8};
    studio.add(quad(), {}, {.scale = {4, 4, 1}});
    const ObjectId caster = studio.add(quad_mesh(), shoved(), {.position = {-4, 1, 1}});
    studio.shine({}, {0, 1, 1});
    for (const auto& [time, x] : {std::pair{3.0, -1.0}, {4.0, 0.0}, {50.0, 0.0}}) {
        const PickId asked = ok(studio.preparer.request_pick(
            studio.scene, studio.camera, screen_point(studio.frame().cameras()[0], {x, 1, 1})));
        const Shot shot = studio.shoot({.time = time});
        EXPECT_EQ(shot.at(x, 0), black) << time;
        EXPECT_GT(shot.at(x + 1, 0).r, 0.3F) << time;
        const std::vector<Pick> picks = studio.preparer.take_picks(studio.scene);
        ASSERT_EQ(picks.size(), 1U);
        EXPECT_EQ(picks[0].id, asked);
        EXPECT_EQ(picks[0].object, caster) << time;
    }
}

TEST(Displacement, FollowsSkinning) {
    MeshDesc mesh = quad();
    mesh.influences = 1;
    mesh.joints.assign(4, 0);
    mesh.weights.assign(4, 1.0F);
    Studio studio;
    studio.set_sky(1.0F);
    const ObjectId object = studio.add(ok(Mesh::create(mesh)), shoved(), {.position = {-4, 0, 0}});
    const Matrix3x4 up{{glm::vec4{1, 0, 0, 0}, glm::vec4{0, 1, 0, 1}, glm::vec4{0, 0, 1, 0}}};
    ok(studio.scene.set_palette(object, {&up, 1}, {{-0.5, 0.5, 0}, {0.5, 1.5, 0}}));
    const Shot shot = studio.shoot({.time = 4});
    EXPECT_TRUE(near(shot.at(0, 1), white, 0.03F));
    EXPECT_EQ(shot.at(0, 0), black);
}

// Each object stands outside the view, and only its shader brings it in.
TEST(Displacement, IsAllowedForByCullingHoweverTheMaterialArrives) {
    for (const std::size_t parts : {0, 1, 40}) {
        for (const int way : {0, 1, 2}) {
            for (const bool moving : {false, true}) {
                PlainStudio studio;
                Scene& scene = studio.scene;
                const Material first = way == 0 ? shoved() : Material();
                const Transform outside{.position = {-8, 0, 0}, .scale = glm::vec3(2)};
                const ModelDesc model{.parts = {parts, {.mesh = quad_mesh(), .material = first}}};
                const ObjectId object = parts == 0
                                            ? studio.add(quad_mesh(), first, outside)
                                            : ok(scene.spawn(ok(Model::create(model)), outside));
                static_cast<void>(studio.frame());
                if (way == 1) {
                    ok(scene.set_material(object, 0, ok(scene.add_material(shoved()))));
                } else if (way == 2) {
                    ok(scene.replace_material(ok(scene.material_of(object)), shoved()));
                }
                if (moving) {
                    ok(scene.set_transform(object,
                                           {{-8, 0.1, 0}, outside.rotation, outside.scale}));
                }
                EXPECT_EQ(studio.shoot({.time = 4}).at(0, 0), white)
                    << parts << " parts, way " << way << ", moving " << moving;
            }
        }
    }
}

TEST(Displacement, BringsAnObjectOutFromBehindAnOccluder) {
    PlainStudio studio({64, 64});
    studio.add(quad(), unlit(red), {.position = {-1, 0, 2}, .scale = {2, 4, 1}});
    studio.add(ok(Mesh::create(heavy_cube())), shoved(), {.position = {-1, 0, -9}});
    for (int frame = 0; frame < 12; ++frame) {
        EXPECT_EQ(studio.shoot().at(1, 0), black);
    }
    EXPECT_EQ(studio.shoot({.time = 2}).at(1, 0), white);
}

TEST(Blending, AddsOrCoversAsTheModeSays) {
    const auto over = [](AlphaMode mode, Background background, bool has_wall) {
        Studio studio;
        studio.lens.style.background = background;
        studio.lens.style.background_color = {0, 0, 0.5F};
        if (has_wall) {
            studio.add(quad(), unlit({0, 0, 0.5F, 1}));
        }
        studio.add(quad(), unlit({0.6F, 0, 0, 0.5F}, {mode}), {.position = {0, 0, 1}});
        return studio.shoot().at(0, 0);
    };
    for (const bool has_wall : {true, false}) {
        const auto shown = [&](AlphaMode mode) { return over(mode, Background::Color, has_wall); };
        EXPECT_TRUE(near(shown(AlphaMode::Blend), {0.3F, 0, 0.25F, 1}));
        EXPECT_TRUE(near(shown(AlphaMode::Premultiplied), {0.6F, 0, 0.25F, 1}));
        EXPECT_TRUE(near(shown(AlphaMode::Additive), {0.3F, 0, 0.5F, 1}));
    }
    EXPECT_TRUE(near(over(AlphaMode::Additive, Background::Transparent, false), {1, 0, 0, 0.3F}));
}

TEST(Blending, AddedLightCastsNoShadowAndHasNoDepth) {
    Studio studio;
    studio.add(quad(), {}, {.scale = {4, 4, 1}});
    studio.add(quad(), unlit(red, {AlphaMode::Additive}), {.position = {-1, 0, 1}});
    studio.shine({}, {-1, 0, 1});
    EXPECT_GT(studio.shoot().at(0, 0).g, 0.3F);
    EXPECT_NEAR(studio.read({.depth = true}).depth[32 * 64 + 16], 5, 1e-4);
}

TEST(Fog, FadesAllButWhatOptsOut) {
    Studio studio;
    ok(studio.scene.set_sky({.horizon = {0, 0, 1}, .haze = 0.9F}));
    studio.add(quad(), unlit(red), {.position = {-1, 0, 0}});
    studio.add(quad(), unlit(red, {.fog = false}), {.position = {1, 0, 0}});
    studio.add(quad(), unlit(red, {AlphaMode::Additive}), {.position = {0, 1, 0}});
    const Shot shot = studio.shoot();
    EXPECT_TRUE(near(shot.at(-1, 0), blue));
    EXPECT_TRUE(near(shot.at(1, 0), red));
    EXPECT_TRUE(near(shot.at(0, 1), black));
}

TEST(Billboards, FaceEveryCameraKeepTheirScaleAndAreNotCulledAsTheyTurn) {
    MeshDesc flag = quad();
    for (glm::vec3& position : flag.positions) {
        position.x += 2;
    }
    Studio studio;
    const ObjectId object = studio.add(flag, unlit(green, {.billboard = true}));
    for (const glm::dvec3 eye : {glm::dvec3{0, 0, 5}, {5, 0, 0}, {0, 3, -4}}) {
        const Transform view = look_at(eye, {0, 0, 0});
        const glm::dvec3 right = view.rotation * glm::vec3(1, 0, 0);
        const glm::dvec3 up = view.rotation * glm::vec3(0, 1, 0);
        ok(studio.scene.set_transform(studio.camera, view));
        // As it stands, it points away from the view.
        ok(studio.scene.set_transform(
            object, {-4.0 * right, view.rotation * turned(180, {0, 1, 0}), {2, 0.5F, 1}}));
        const Shot shot = studio.shoot();
        EXPECT_EQ(shot.at(0.9 * right + 0.2 * up), green);
        EXPECT_EQ(shot.at(1.1 * right), black);
        EXPECT_EQ(shot.at(0.35 * up), black);
    }
}

} // namespace
} // namespace stillframe::test
