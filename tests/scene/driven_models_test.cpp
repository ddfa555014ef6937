#include "support/stage.hpp"

#include <stillframe/animation/metering.hpp>

namespace stillframe::test {
namespace {

/// Two rough cubes of one material, and a lamp. Over a second, clip 0 polishes them and dims the
/// lamp. Clip 1 hides the second.
ModelDesc driven_desc() {
    const Part cube{.mesh = cube_mesh()};
    const Channel polish{.property = Property::Material,
                         .times = {0, 1},
                         .values = {1, 0},
                         .parameter = "roughness"};
    const Channel dim{
        .property = Property::Light, .times = {0, 1}, .values = {8, 0}, .parameter = "intensity"};
    const Channel hide{.property = Property::Visibility, .target = 1, .times = {0}, .values = {0}};
    return {
        .parts = {cube, cube},
        .clips = {ok(Clip::create({"polish", {polish, dim}})), ok(Clip::create({"hide", {hide}}))},
        .lights = {{.light = {.kind = LightKind::Point, .intensity = 8, .casts_shadows = false}}}};
}

struct DrivenModels : testing::Test, Stage {
    ModelRef model = ok(Model::create(driven_desc()));
    ObjectId first = ok(scene.spawn(model, {.position = {0, 0, -9}}));
    ObjectId second = ok(scene.spawn(model, {.position = {2, 0, -9}}));

    PbrBlock drawn(ObjectId id, std::uint32_t part, float blend = 1.0F) {
        const Snapshot frame = seal({.blend = blend});
        PbrBlock block{};
        const FrameMaterial& material =
            frame.materials()[entry_of_part(frame, id, part).draw.material];
        std::memcpy(&block, &frame.material_bytes()[material.byte_offset], sizeof block);
        return block;
    }
};

TEST_F(DrivenModels, AClipChangesOneObjectsMaterialAndLightUntilItStops) {
    for (const double time : {0.25, 0.5, 1.75}) {
        ok(scene.set_animation(first, {{0, time}}));
        const float left = 1 - static_cast<float>(time - std::floor(time));
        EXPECT_EQ(drawn(first, 0).roughness, left);
        EXPECT_EQ(drawn(first, 1).roughness, left);
        EXPECT_EQ(drawn(second, 0).roughness, 1.0F);
        const Snapshot frame = seal();
        EXPECT_EQ(frame.lights()[0].light.intensity, 8 * left);
        EXPECT_EQ(frame.lights()[1].light.intensity, 8.0F);
    }
    ok(scene.set_animation(first, {}));
    EXPECT_EQ(drawn(first, 0).roughness, 1.0F);
}

TEST_F(DrivenModels, AFadeBlendsValuesAndSwitchesVisibilityHalfWay) {
    ok(scene.set_animation(first, {{0, 1, Ending::Clamp}, {1}, 0.25F}));
    EXPECT_EQ(drawn(first, 1).roughness, 0.25F);
    EXPECT_EQ(drawn(first, 1).base_color.a, 1.0F);
    ok(scene.set_animation(first, {{0, 1, Ending::Clamp}, {1}, 0.75F}));
    EXPECT_EQ(drawn(first, 0).roughness, 0.75F);
    EXPECT_LT(drawn(first, 1).base_color.a, drawn(first, 1).alpha_cutoff);
}

TEST_F(DrivenModels, ValuesAreThoseOfTheMomentThatAFrameShowsBetweenSteps) {
    const auto step_to = [&](double time) {
        ok(scene.begin_step());
        ok(scene.set_animation(first, {{0, time}}));
    };
    step_to(0.25);
    step_to(0.5);
    for (const float blend : {0.5F, 0.0F, 1.0F}) {
        const float left = 0.75F - 0.25F * blend;
        EXPECT_EQ(drawn(first, 0, blend).roughness, left);
        EXPECT_EQ(seal({.blend = blend}).lights()[0].light.intensity, 8 * left);
    }
    ok(scene.begin_step());
    EXPECT_EQ(drawn(first, 0, 0.0F).roughness, 0.5F);

    step_to(0.625);
    ok(scene.teleport(first, {.position = {1, 0, -9}}));
    EXPECT_EQ(drawn(first, 0, 0.0F).roughness, 0.375F);
    ok(scene.set_mobility(first, Mobility::Still));
    (void)seal();
    step_to(0.75);
    ok(scene.set_transform(first, {.position = {0, 0, -9}}));
    EXPECT_EQ(drawn(first, 0, 0.0F).roughness, 0.25F);
}

TEST_F(DrivenModels, VisibilitySwitchesWithinAStepForFramesAndAtOnceForGameLogic) {
    for (const float weight : {0.0F, 1.0F}) {
        ok(scene.begin_step());
        ok(scene.set_animation(first, {.layers = {{{1}, weight}}}));
    }
    EXPECT_EQ(drawn(first, 1, 0.75F).base_color.a, 0.0F);
    EXPECT_EQ(drawn(first, 1, 0.25F).base_color.a, 1.0F);
    EXPECT_EQ(ok(scene.pose(first)).hidden_parts, std::vector{1U});
}

TEST_F(DrivenModels, LayersBlendAndAddValuesInOrder) {
    const Playback half{0, 0.5};
    ok(scene.set_animation(first, {.playing = {0, 0.75}, .layers = {{half, 0.5F}}}));
    EXPECT_EQ(drawn(first, 0).roughness, 0.375F);
    ok(scene.set_animation(first,
                           {.playing = {0, 0.25}, .layers = {{{1}}, {half, 0.5F, {}, true}}}));
    EXPECT_EQ(drawn(first, 0).roughness, 0.5F);
    EXPECT_EQ(drawn(first, 1).base_color.a, 0.0F);
    EXPECT_EQ(seal().lights()[0].light.intensity, 4.0F);
}

TEST_F(DrivenModels, APartThatTheHostHidesStaysHiddenWhateverTheClipsDo) {
    ok(scene.set_animation(first, {{1}}));
    (void)seal();
    ok(scene.set_part_visible(first, 1, false));
    ok(scene.set_animation(first, {{0, 0.5}}));
    EXPECT_EQ(drawn(first, 1).base_color.a, 0.0F);
    EXPECT_EQ(drawn(second, 1).base_color.a, 1.0F);
    EXPECT_EQ(ok(scene.pose(first)).hidden_parts, std::vector{1U});
    ok(scene.set_part_visible(first, 1, true));
    EXPECT_EQ(drawn(first, 1).base_color.a, 1.0F);
    EXPECT_EQ(drawn(first, 1).roughness, 0.5F);
    ok(scene.set_animation(first, {{1}}));
    EXPECT_EQ(drawn(first, 1).base_color.a, 0.0F);
}

TEST_F(DrivenModels, TheHostShowsAndHidesPartsThatNoClipDrivesAndTheyKeepTheirMaterials) {
    const Part worn{.name = "hat", .mesh = cube_mesh()};
    const ModelRef dressed =
        ok(Model::create({.parts = {{.mesh = worn.mesh, .visible = false}, worn}}));
    const std::uint32_t hat = ok(dressed->find_part("hat"));
    ok(scene.set_appearance(first, {dressed}));
    const MaterialId own = ok(scene.material_of(first, hat));
    ok(scene.set_part_visible(first, hat, false));
    ok(scene.set_part_visible(first, 0, true));
    EXPECT_EQ(drawn(first, 0).base_color.a, 1.0F);
    EXPECT_EQ(drawn(first, hat).base_color.a, 0.0F);
    EXPECT_EQ(ok(scene.material_of(first, hat)), own);
    EXPECT_EQ(ok(scene.pose(first)).hidden_parts, std::vector{hat});

    const MaterialId felt = ok(scene.add_material(ok(make_material({.roughness = 0.25F}))));
    ok(scene.set_material(first, hat, felt));
    ok(scene.remove_material(felt));
    EXPECT_EQ(drawn(first, hat).base_color.a, 0.0F);
    ok(scene.set_part_visible(first, hat, true));
    EXPECT_EQ(drawn(first, hat).roughness, 0.25F);

    ok(scene.set_part_visible(first, hat, false));
    ok(scene.set_appearance(first, {dressed}));
    EXPECT_EQ(drawn(first, hat).base_color.a, 1.0F);
    EXPECT_EQ(ok(scene.pose(first)).hidden_parts, std::vector{0U});
    EXPECT_TRUE(fails(scene.set_part_visible(first, 2, false), ErrorCode::OutOfRange, "part 2"));
    EXPECT_TRUE(fails(dressed->find_part("cap"), ErrorCode::UnknownName, "cap"));
}

TEST_F(DrivenModels, ALoneMeshIsHiddenAsItsOnlyPart) {
    const ObjectId lone = add_cube({0, 2, -9});
    ok(scene.set_part_visible(lone, 0, false));
    EXPECT_EQ(drawn(lone, 0).base_color.a, 0.0F);
    EXPECT_EQ(ok(scene.pose(lone)).hidden_parts, std::vector{0U});
    ok(scene.set_part_visible(lone, 0, true));
    EXPECT_EQ(drawn(lone, 0).base_color.a, 1.0F);
    EXPECT_EQ(ok(scene.material_of(lone)), white);
}

TEST_F(DrivenModels, TheHostsOwnMaterialsAndEditsLieBeneathTheClips) {
    const MaterialId shared = ok(scene.material_of(first));
    ok(scene.set_animation(first, {{0, 0.5}}));
    (void)seal();
    EXPECT_EQ(ok(scene.material_of(first)), shared);
    ok(scene.set_parameter(shared, "metallic", 0.25F));
    ok(scene.set_material(first, 1,
                          ok(scene.add_material(ok(make_material({.metallic = 0.75F}))))));
    EXPECT_EQ(drawn(first, 0).metallic, 0.25F);
    EXPECT_EQ(drawn(first, 1).metallic, 0.75F);
    EXPECT_EQ(drawn(first, 1).roughness, 0.5F);
    ok(scene.set_animation(first, {{1}}));
    (void)seal();
    ok(scene.set_animation(first, {}));
    EXPECT_EQ(drawn(first, 1).metallic, 0.75F);
}

TEST_F(DrivenModels, NoMaterialOutlivesTheObjectsThatUsedIt) {
    TextureRef texture = ok(Texture::create({.size = {1, 1}, .rgba = {0, 0, 0, 0}}));
    const MaterialId own =
        ok(scene.add_material(ok(make_material({.base_color_texture = {texture}}))));
    for (const ObjectId id : {first, second}) {
        ok(scene.set_material(id, 0, own));
        ok(scene.set_animation(id, {{0, 0.5}}));
    }
    ok(scene.remove_material(own));
    ok(Preparer().prepare(scene));
    EXPECT_GT(texture.use_count(), 1);
    ok(scene.destroy(first));
    ok(scene.set_appearance(second, {.mesh = cube, .material = white}));
    EXPECT_EQ(texture.use_count(), 1);
}

TEST(DrivenModelChecks, AnUnknownPartOrParameterIsRefusedButLightsMayBeCleared) {
    ModelDesc desc = driven_desc();
    desc.lights.clear();
    EXPECT_TRUE(Model::create(desc));
    desc.parts.pop_back();
    EXPECT_TRUE(fails(Model::create(desc), ErrorCode::OutOfRange, "part 1"));
    desc.clips = {ok(Clip::create(
        {"", {{.property = Property::Light, .times = {0}, .values = {1}, .parameter = "lux"}}}))};
    EXPECT_TRUE(fails(Model::create(desc), ErrorCode::UnknownName, "lux"));
}

TEST(Metering, NeitherAVastGroundNorALampsHousingSpoilsWhatStandsUnderIt) {
    const auto cube_at = [](const glm::vec3& size, double height) {
        const Affine place(Transform{.position = {0, height, 0}, .scale = size});
        return Part{.mesh = cube_mesh(),
                    .material = Material(pbr_layout(), {.double_sided = true}),
                    .mount = {.offset = place}};
    };
    const Part housing = cube_at(glm::vec3{0.1F}, 2.5);
    const ModelLight lamp{.light = {.kind = LightKind::Point, .intensity = 5000},
                          .mount = housing.mount};
    for (const float side : {4.0F, 40.0F, 4000.0F}) {
        const ModelRef model = ok(Model::create(
            {.parts = {cube_at(glm::vec3{1.0F}, 0), cube_at({side, 0.01F, side}, -0.5), housing},
             .lights = {lamp}}));
        const float on_the_cube = ok(with_metered_lights(model))->desc().light_scale * 5000 / 4;
        EXPECT_GT(on_the_cube, 2.5) << side;
        EXPECT_LT(on_the_cube, 12) << side;
    }
}

} // namespace
} // namespace stillframe::test
