#include "fixture.hpp"

namespace stillframe::test {
namespace {

void add_decal(Studio& studio, const Pbr& pbr, const Transform& transform = {},
               std::int32_t order = 0) {
    const MaterialId material = ok(studio.scene.add_material(ok(make_material(pbr))));
    ok(studio.scene.add_decal({.material = material, .size = {2, 2, 1}, .order = order},
                              transform));
}

TEST(Decals, OnePaintsOnlyTheSurfacesInsideItsBoxTheRightWayUp) {
    const PbrTexture corners{
        ok(Texture::create(
            {.size = {2, 2}, .rgba = {255, 0, 0, 255, 0, 255, 0, 255, 9, 9, 9, 0, 9, 9, 9, 255}})),
        {.magnify = Filter::Nearest}};
    vulkan::Renderer aliased = ok(create_renderer({.samples = 1}));
    for (vulkan::Renderer* renderer : {&shared_renderer(), &aliased}) {
        Studio studio;
        studio.lens.projection = Perspective{};
        studio.add(quad(), unlit(blue), {.scale = {4, 4, 1}});
        studio.add(quad(), unlit(white), {.position = {0.5, -0.5, 1}, .scale = glm::vec3(0.5F)});
        add_decal(studio,
                  {.unlit = true, .surface = {AlphaMode::Mask}, .base_color_texture = corners});
        const Snapshot frame = studio.frame();
        const Shot shot{frame, ok(renderer->render(frame))};
        EXPECT_EQ(shot.at(-0.5, 0.5), red);
        EXPECT_EQ(shot.at(0.5, 0.5), green);
        EXPECT_EQ(shot.at(-0.5, -0.5), blue) << "a hole";
        EXPECT_EQ(shot.at({0.5, -0.5, 1}), white) << "in front of the box";
        EXPECT_EQ(shot.at(1.3, 0.5), blue) << "beside the box";
    }
}

TEST(Decals, AnObjectCanRefuseThem) {
    Studio studio;
    const MeshRef mesh = ok(Mesh::create(quad()));
    const Material paint = ok(make_material(unlit(blue)));
    studio.add(mesh, paint, {.scale = {4, 4, 1}});
    const ObjectId nearer = studio.add(mesh, paint, {.position = {0.5, 0, 0.2}});
    add_decal(studio, unlit(red));
    for (const bool receives : {true, false, true}) {
        ok(studio.scene.set_setting(nearer, &ObjectSettings::receives_decals, receives));
        const Shot shot = studio.shoot();
        EXPECT_EQ(shot.at(-0.5, 0), red);
        EXPECT_EQ(shot.at(0.5, 0), receives ? red : blue);
    }
}

TEST(EmptyMeshes, DrawNothingAndCanBeReplaced) {
    Studio studio;
    const MeshRef empty = ok(with_detail_levels(ok(Mesh::create({}))));
    const MeshId mesh = ok(studio.scene.add_mesh(empty));
    const MaterialId paint = ok(studio.scene.add_material(ok(make_material(unlit(blue)))));
    ok(studio.scene.create({.appearance = {.mesh = mesh, .material = paint}}));
    ok(studio.scene.spawn(ok(Model::create({.parts = {{.mesh = empty}}}))));
    studio.shine({}, {1, 1, 1});
    for (const bool shows : {false, true, false}) {
        ok(studio.scene.replace_mesh(mesh, shows ? ok(Mesh::create(quad())) : empty));
        EXPECT_EQ(studio.shoot().at(0, 0), shows ? blue : black);
        EXPECT_EQ(ok(studio.scene.cast_ray({}, {.against = Against::Bounds})).has_value(), shows);
    }
}

TEST(Decals, OneIsLitAndShadowedAsASurfaceOfItsMaterialWouldBe) {
    const Pbr paint{.base_color = {0.9F, 0.5F, 0.1F, 1}, .roughness = 0.6F};
    const auto shoot = [&](bool as_decal) {
        Studio studio;
        studio.set_sky(0.1F);
        studio.add(quad(), as_decal ? Pbr{} : paint, {{}, turned(15, {0, 1, 0}), {4, 4, 1}});
        studio.add(cube(), {}, {.position = {4.5, 0.5, 8}, .scale = glm::vec3(0.6F)});
        studio.shine({.intensity = 2.0F}, {1, 0, 2});
        if (as_decal) {
            add_decal(studio, paint);
        }
        return studio.shoot();
    };
    const Shot painted = shoot(true);
    const Shot solid = shoot(false);
    EXPECT_LT(solid.at(0.5, 0.5).r, 0.5F * solid.at(-0.5, -0.5).r);
    EXPECT_TRUE(near(painted.at(0.5, 0.5), solid.at(0.5, 0.5)));
    EXPECT_TRUE(near(painted.at(-0.5, -0.5), solid.at(-0.5, -0.5)));
}

TEST(Decals, TheyBlendInOrderUnderBlendedSurfacesEvenWithTheCameraInsideThem) {
    Studio studio;
    studio.lens.projection = Perspective{.near_plane = 0.01F};
    ok(studio.scene.teleport(studio.camera, {.position = {0, 0, 0.4}}));
    studio.add(quad(), unlit(white), {.scale = {4, 4, 1}});
    studio.add(quad(), unlit({0, 0, 1, 0.5F}, {AlphaMode::Blend}), {.position = {0, 0, 0.2}});
    add_decal(studio, unlit({0, 1, 0, 0.5F}, {AlphaMode::Blend}), {}, 2);
    add_decal(studio, unlit(red), {}, 1);
    EXPECT_TRUE(near(studio.shoot().at(0, 0), {0.25F, 0.25F, 0.5F, 1}));
}

TEST(DebugDraws, ALineIsHiddenByTheSceneUnlessOnTopAndKeepsToItsLayers) {
    Studio studio;
    studio.lens.layers = 1;
    studio.add(quad(), unlit(blue), {.scale = {1, 4, 1}});
    const auto across = [](double y, const glm::vec4& color, std::uint32_t layers, bool on_top) {
        return DebugLine{{-2, y + 1.0 / 32, -1}, {2, y + 1.0 / 32, -1}, color, layers, on_top};
    };
    const std::array lines{across(1, red, 1, false), across(0, green, 1, true),
                           across(-1, white, 2, true)};
    const Shot shot = studio.shoot({.debug_lines = lines});
    EXPECT_EQ(shot.at(1, 1.03), red);
    EXPECT_EQ(shot.at(0, 1.03), blue);
    EXPECT_EQ(shot.at(0, 0.03), green);
    EXPECT_EQ(shot.at(1, -0.97), black);
}

TEST(DebugDraws, MeshesHideEachOtherBlendAndAreNotReadBack) {
    Studio studio;
    const MeshRef mesh = ok(Mesh::create(quad()));
    const std::array meshes{DebugMesh{mesh, {.position = {0.7, 0, 2}}, {0, 0, 1, 0.5F}},
                            DebugMesh{mesh, {.position = {0, 0, 1}}, red},
                            DebugMesh{mesh, {.scale = {2, 2, 1}}, green}};
    const Shot shot = studio.shoot({.debug_meshes = meshes});
    EXPECT_EQ(shot.at(0, 0), red);
    EXPECT_EQ(shot.at(-0.8, 0), green);
    EXPECT_TRUE(near(shot.at(0.8, 0), {0, 0.5F, 0.5F, 1}));

    ok(shared_renderer().draw(shot.frame, {{.camera = studio.camera, .read = {.objects = true}}}));
    ok(shared_renderer().wait_idle());
    EXPECT_EQ(shared_renderer().take_readbacks().at(0).objects[32 * 64 + 32], no_index);
}

} // namespace
} // namespace stillframe::test
