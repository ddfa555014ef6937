#include "fixture.hpp"

#include <stillframe/animation/animation.hpp>

#include <glm/ext/matrix_clip_space.hpp>

namespace stillframe::test {
namespace {

/// Each vertex is moved equally by that many joints, and the first of them is at rest.
ModelDesc skinned_quad(std::uint16_t influences, MeshDesc mesh = quad()) {
    ModelDesc model{.joints = std::vector<Joint>(influences), .skins = {{}}};
    mesh.influences = influences;
    mesh.weights.assign(4 * influences, 1.0F);
    for (std::uint32_t i = 0; i < 4U * influences; ++i) {
        mesh.joints.push_back(static_cast<std::uint16_t>(i % influences));
    }
    for (std::uint32_t joint = 0; joint < influences; ++joint) {
        model.skins[0].joints.push_back(joint);
        model.skins[0].inverse_binds.emplace_back();
    }
    model.morph_weights.assign(mesh.morph_targets.size(), 1.0F);
    model.parts = {{.mesh = ok(Mesh::create(mesh)),
                    .material = ok(make_material(unlit(red))),
                    .skin = 0,
                    .first_weight = mesh.morph_targets.empty() ? no_index : 0}};
    return model;
}

/// The centre of what is red, in pixels.
glm::dvec2 centre_of_red(const vulkan::Picture& picture) {
    glm::dvec3 sum{0.0};
    for (std::uint32_t y = 0; y < picture.size.height; ++y) {
        for (std::uint32_t x = 0; x < picture.size.width; ++x) {
            sum += glm::dvec3(x + 0.5, y + 0.5, 1.0) * double{color_at(picture, {x, y}).r};
        }
    }
    return glm::dvec2(sum) / sum.z;
}

double pixels_from(const Shot& shot, const glm::dvec3& point) {
    return glm::distance(centre_of_red(shot.picture), screen_point(shot.frame.cameras()[0], point));
}

TEST(Geometry, BackFacesAreCulledUnlessTwoSidedAndThenLitFromTheirOwnSide) {
    Studio studio;
    const glm::quat away = turned(180, {0, 1, 0});
    studio.add(quad(), {}, {.position = {-1.2, 0, 0}});
    studio.add(quad(), {}, {.rotation = away});
    studio.add(quad(), {.surface = {.double_sided = true}}, {{1.2, 0, 0}, away});
    studio.shine({.intensity = 2.0F}, {0, 1, 2});
    const Shot shot = studio.shoot();
    EXPECT_GT(shot.at(-1.2, 0).r, 0.5F);
    EXPECT_EQ(shot.at(0, 0), black);
    EXPECT_EQ(shot.at(1.2, 0), shot.at(-1.2, 0));
}

TEST(Geometry, MirroredInstancesKeepTheirFrontFacesAndTheirLight) {
    for (const bool two_sided : {false, true}) {
        Studio studio;
        const MeshRef mesh = ok(Mesh::create(quad()));
        const Material material = ok(make_material({.surface = {.double_sided = two_sided}}));
        studio.add(mesh, material, {.position = {-1, 1, 0}});
        studio.add(mesh, material, {.position = {1, 1, 0}, .scale = {-1, 1, 1}});
        studio.add(mesh, material, {.position = {-1, -1, 0}, .scale = {-1, -1, 1}});
        const ObjectId parent = ok(studio.scene.create({.transform = {.scale = {1, -1, 1}}}));
        ok(studio.scene.set_parent(studio.add(mesh, material, {.position = {1, 1, 0}}), parent));
        studio.shine({.intensity = 2.0F}, {1, 1, 2});

        const Shot shot = studio.shoot();
        EXPECT_GT(shot.at(-1, 1).r, 0.4F);
        for (const glm::dvec2 place : {glm::dvec2{1, 1}, {-1, -1}, {1, -1}}) {
            EXPECT_EQ(shot.at(place.x, place.y), shot.at(-1, 1));
        }
    }
}

TEST(Geometry, AMirroringProjectionKeepsFrontFaces) {
    Studio studio;
    studio.lens.projection =
        CustomProjection{glm::orthoRH_ZO(2.0F, -2.0F, -2.0F, 2.0F, 20.0F, 0.0F)};
    studio.add(quad(), unlit(red), {.position = {1, 0, 0}});
    EXPECT_EQ(color_at(studio.shoot().picture, {16, 32}), red);
}

TEST(Geometry, NormalsStayPerpendicularUnderUnevenScaleAndAreFlatWhenMissing) {
    MeshDesc slope = quad();
    for (glm::vec3& position : slope.positions) {
        position.z = -position.x;
    }
    for (const std::size_t normals : {4U, 0U}) {
        slope.normals.assign(normals, glm::normalize(glm::vec3(1, 0, 1)));
        Studio studio;
        studio.add(slope, {}, {.scale = {4, 1, 3}});
        EXPECT_TRUE(near(studio.normal_at({}), {0.6F, 0, 0.8F, 1}, 0.001F));
    }
}

TEST(Geometry, LinesAndPointsAreDrawnAndNeedNoLight) {
    constexpr float row = 1.03125F;
    Studio studio;
    studio.add({.topology = Topology::Lines, .positions = {{-1, row, 0}, {1, row, 0}}},
               {.base_color = red});
    studio.add({.topology = Topology::Points, .positions = {{row, -row, 0}, {-row, -row, 0}}},
               {.base_color = green});
    const Shot shot = studio.shoot();
    EXPECT_EQ(shot.at(0, row), red);
    EXPECT_EQ(shot.at(row, -row), green);
    EXPECT_EQ(shot.at(0, -row), black);
}

TEST(Geometry, EveryInfluenceMovesASkinnedVertex) {
    for (const std::uint16_t influences : std::initializer_list<std::uint16_t>{2, 4, 5, 11}) {
        ModelDesc model = skinned_quad(influences);
        model.joints[1].translation.y = -0.5F * static_cast<float>(influences);
        model.joints.back().translation.x = influences;
        Studio studio;
        ok(studio.scene.spawn(ok(Model::create(model))));
        EXPECT_LT(pixels_from(studio.shoot(), {1, -0.5, 0}), 0.05) << influences;
    }
}

TEST(Geometry, EveryMorphTargetMovesAVertexAndTurnsItsNormal) {
    constexpr std::size_t targets = 70;
    MeshDesc mesh = quad();
    mesh.morph_targets.assign(targets, {.positions = std::vector(4, glm::vec3(1, 0, 0))});
    mesh.morph_targets.back() = {std::vector(4, glm::vec3(0, 2, 0)),
                                 std::vector(4, glm::vec3(1.5F, 0, 0))};
    std::vector<float> weights(targets, -1.0F / (targets - 1));
    weights.back() = 0.5F;

    Studio studio;
    ok(studio.scene.set_morph_weights(studio.add(mesh, unlit(red)), weights));
    EXPECT_LT(pixels_from(studio.shoot(), {-1, 1, 0}), 0.05);
    EXPECT_TRUE(near(studio.normal_at({-1, 1, 0}), {0.6F, 0, 0.8F, 1}));
}

TEST(Geometry, AVertexIsMorphedAndThenSkinned) {
    MeshDesc mesh = quad();
    mesh.morph_targets = {{.positions = std::vector(4, glm::vec3(1, 0, 0))}};
    ModelDesc model = skinned_quad(1, mesh);
    model.joints[0].rotation = turned(30, {1, 0, 0}) * turned(90, {0, 0, 1});
    Studio studio;
    ok(studio.scene.spawn(ok(Model::create(model))));
    EXPECT_LT(pixels_from(studio.shoot(), {0, 0.866, 0}), 0.15);
    EXPECT_TRUE(near(studio.normal_at({0, 0.866, 0}), {0, -0.5F, 0.866F, 1}));
}

TEST(Geometry, AClipCarriesACharacterAndItsShadowFarFromItsBindPosition) {
    ModelDesc model = skinned_quad(1);
    model.clips = {
        ok(Clip::create({.channels = {{.times = {0, 1}, .values = {0, 0, 0, 25, 0, 0}}}}))};
    Studio studio;
    const ObjectId walker =
        ok(studio.scene.spawn(ok(Model::create(model)), {.position = {-25, 0, 1}}));
    ok(studio.scene.set_animation(walker, {{.clip = 0, .time = 1.0, .ending = Ending::Clamp}}));
    studio.add(quad(), {}, {.scale = {4, 4, 1}});
    studio.shine({}, {-1.2, 0, 1});
    const Shot shot = studio.shoot();
    EXPECT_EQ(shot.at(0, 0), red);
    EXPECT_EQ(shot.at(1.2, 0), black);
    EXPECT_GT(shot.at(-1.2, 0).g, 0.4F);
}

TEST(Geometry, TenThousandKilometresOutACharacterIsDrawnWhereItIsAtTheOrigin) {
    ModelDesc desc = skinned_quad(2);
    desc.joints[1].rotation = turned(35, {0, 0, 1});
    const ModelRef model = ok(Model::create(desc));
    const auto path = [&](const glm::dvec3& place) {
        Studio studio;
        studio.lens.projection = Perspective{};
        studio.lens.size = {128, 128};
        ok(studio.scene.spawn(model, {.position = place}));
        std::vector<glm::dvec2> centres;
        for (int step = 0; step < 8; ++step) {
            const glm::dvec3 eye = place + glm::dvec3(0.001 * step, 0, 2 - 0.001 * step);
            ok(studio.scene.set_transform(studio.camera, {.position = eye}));
            centres.push_back(centre_of_red(studio.shoot().picture));
        }
        return centres;
    };
    const auto at_home = path({0, 0, 0});
    const auto far_out = path({1e7 + 0.3, -1e7 + 0.7, 1e7 + 0.1});
    EXPECT_GT(glm::distance(at_home.front(), at_home.back()), 0.3);
    for (std::size_t step = 0; step < at_home.size(); ++step) {
        EXPECT_LT(glm::distance(at_home[step], far_out[step]), 0.02);
    }
}

TEST(Geometry, AnInfiniteFarPlaneShowsWhatIsNearAndWhatIsTenThousandKilometresOff) {
    Studio studio;
    studio.lens.projection = Perspective{.near_plane = 0.05F};
    ok(studio.scene.teleport(studio.camera, {}));
    studio.add(quad(), unlit(red), {.position = {0, 0, -1}, .scale = glm::vec3(0.2F)});
    studio.add(quad(), unlit(green), {.position = {0, 0, -1e7}, .scale = glm::vec3(5e6F)});
    studio.add(quad(), unlit(blue), {.position = {0, 0, -1.001e7}, .scale = glm::vec3(9e6F)});
    studio.add(quad(), unlit(white, {.double_sided = true}), {.position = {0, 0, 1}});
    studio.shine({}, {1, 1, 1});
    const Shot shot = studio.shoot();
    EXPECT_EQ(shot.at({0, 0, -1}), red);
    EXPECT_EQ(shot.at({0.2, 0, -1}), green);
    EXPECT_EQ(shot.at({0.4, 0, -1}), blue);
}

} // namespace
} // namespace stillframe::test
