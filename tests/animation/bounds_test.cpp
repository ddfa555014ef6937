#include "animation/random_model.hpp"

#include <rapidcheck/gtest.h>

namespace stillframe::test {
namespace {

/// Every vertex of a view's instances, worked out from the snapshot as a shader would.
std::vector<glm::dvec3> drawn_vertices(const Snapshot& frame, const View& view) {
    std::vector<glm::dvec3> vertices;
    for (const Entry& entry : entries_in(frame, view)) {
        const MeshDesc& mesh = frame.meshes()[entry.draw.mesh]->desc();
        for (std::size_t v = 0; v < mesh.positions.size(); ++v) {
            glm::vec3 morphed = mesh.positions[v];
            for (std::size_t t = 0; t < mesh.morph_targets.size(); ++t) {
                morphed += mesh.morph_targets[t].positions[v] *
                           frame.morph_weights()[entry.instance.morph_weights + t];
            }
            glm::vec3 skinned = morphed;
            if (entry.instance.palette != no_index) {
                skinned = glm::vec3{0.0F};
                for (std::size_t i = v * mesh.influences; i < (v + 1) * mesh.influences; ++i) {
                    skinned +=
                        frame.palettes()[entry.instance.palette + mesh.joints[i]].apply(morphed) *
                        mesh.weights[i];
                }
            }
            vertices.push_back(view.origin +
                               glm::dvec3(frame.transforms()[entry.index].apply(skinned)));
        }
    }
    return vertices;
}

/// Whether a camera that sees only a millimetre around a point selects the object.
bool is_selected_at(Stage& stage, ObjectId id, const glm::dvec3& point) {
    ok(stage.scene.set_camera(stage.camera,
                              {.projection = Orthographic{1e-3F, -5e-4F, 5e-4F}, .size = {1, 1}}));
    ok(stage.scene.set_transform(stage.camera, {.position = point}));
    return entry_of(stage.seal(), id).has_value();
}

RC_GTEST_PROP(AnimatedBounds, HoldEverySkinnedAndMorphedVertex, (std::uint32_t seed)) {
    Dice dice(seed);
    const RandomModel random(dice);
    Stage stage;
    const ObjectId id = ok(stage.scene.spawn(random.model));
    for (int moment = 0; moment < 8; ++moment) {
        const Animation animation = random_animation(dice);
        ok(stage.scene.set_animation(id, animation));
        const Sphere bounds = ok(culling_bounds(*random.model, animation));
        const Snapshot frame = stage.seal({.whole_scene = true});
        const std::vector vertices = drawn_vertices(frame, frame.views().back());
        RC_ASSERT(vertices.size() == 24U);
        for (const glm::dvec3& vertex : vertices) {
            RC_ASSERT(glm::distance(vertex, bounds.center) <= bounds.radius);
        }
    }
}

RC_GTEST_PROP(AnimatedBounds, SelectAnObjectWhereverOneOfItsVerticesIs, (std::uint32_t seed)) {
    Dice dice(seed);
    const RandomModel random(dice);
    Stage stage;
    const ObjectId id = ok(stage.scene.create({.appearance = {random.model},
                                               .transform = dice.transform(50),
                                               .mobility = Mobility(dice.below(2))}));
    for (int moment = 0; moment < 4; ++moment) {
        if (dice.one_in(2)) {
            ok(stage.scene.set_pose(
                id, ok(evaluate_pose(*random.model, random_animation(dice))).joints));
        } else {
            ok(stage.scene.set_animation(id, random_animation(dice)));
        }
        const std::vector weights = random_weights(dice, *random.model, 6);
        ok(stage.scene.set_morph_weights(
            id, std::span(weights).first(dice.one_in(2) ? weights.size() : 0)));
        const Snapshot frame = stage.seal({.whole_scene = true});
        const std::vector vertices = drawn_vertices(frame, frame.views().back());
        const glm::dvec3 farthest = std::ranges::max(vertices, {}, [&](const glm::dvec3& vertex) {
            return glm::distance(vertex, ok(stage.scene.transform(id)).position);
        });
        RC_ASSERT(is_selected_at(stage, id, farthest));
    }
}

TEST(AnimatedBounds, FollowMorphWeightsPastOneAndBelowZero) {
    Stage stage;
    MeshDesc stretchy = cube_desc();
    stretchy.morph_targets.assign(2, {.positions = std::vector(8, glm::vec3{4, 0, 0})});
    const ObjectId id = ok(stage.scene.create(
        {.appearance = {.mesh = ok(stage.scene.add_mesh(ok(Mesh::create(stretchy)))),
                        .material = stage.white}}));
    EXPECT_FALSE(is_selected_at(stage, id, {8.5, 0, 0}));
    ok(stage.scene.set_morph_weights(id, std::array{1.0F, 1.0F}));
    EXPECT_TRUE(is_selected_at(stage, id, {8.5, 0, 0}));
    ok(stage.scene.set_morph_weights(id, std::array{-2.0F, 0.0F}));
    EXPECT_TRUE(is_selected_at(stage, id, {-8.5, 0, 0}));
}

TEST(AnimatedBounds, FollowAClipThatCarriesItsCharacterAway) {
    Stage stage;
    stage.add_sun();
    ok(stage.scene.set_transform(stage.camera, look_at({25, 1, 4}, {25, 1, 0})));
    const ModelRef figure = figure_model();
    const ObjectId id = ok(stage.scene.spawn(figure));
    EXPECT_FALSE(entry_of(stage.seal(), id));

    const Animation arrived{{0, 1.0, Ending::Clamp}};
    ok(stage.scene.set_animation(id, arrived));
    const Snapshot frame = stage.seal();
    EXPECT_NEAR(drawn_vertices(frame, frame.views()[0]).at(0).x, 24.5, 1e-5);
    EXPECT_TRUE(casts_shadow(frame, id));
    EXPECT_EQ(ok(posed_bounds(*figure, arrived)), (Box{{24.5, 0, -0.5}, {25.5, 1, 0.5}}));
}

TEST(PosedBounds, OfManyTurnedPartsAreThoseOfEachAlone) {
    ModelDesc all;
    Box wanted;
    for (int i = 0; i < 60; ++i) {
        Part part{.mesh = figure_desc().parts[0].mesh};
        part.mount.offset = Affine(
            Transform{{std::sin(i), std::cos(3 * i), 0.01 * i},
                      glm::angleAxis(0.7F * static_cast<float>(i), glm::vec3{0.6F, 0, 0.8F})});
        wanted.add(ok(posed_bounds(*ok(Model::create({.parts = {part}})))));
        all.parts.push_back(part);
    }
    EXPECT_EQ(ok(posed_bounds(*ok(Model::create(all)))), wanted);
}

TEST(AnimatedBounds, HoldTheTipOfALongArmThroughItsSwing) {
    ModelDesc desc = figure_desc();
    desc.joints[1].translation.y = 30.0F;
    const ModelRef figure = ok(Model::create(desc));
    const Sphere bounds = ok(culling_bounds(*figure, {{1}}));
    for (const double time : {0.0, 0.3, 0.9}) {
        const Box tip = ok(posed_bounds(*figure, {{1, time}}));
        EXPECT_LT(glm::distance(tip.center(), bounds.center) + 0.5, bounds.radius);
    }
}

TEST(AnimatedBounds, AreNotMuchLargerThanTheMotion) {
    EXPECT_LT(ok(culling_bounds(*figure_model())).radius, 0.87);
    EXPECT_LT(ok(culling_bounds(*figure_model(), {{1}})).radius, 1.37);
}

} // namespace
} // namespace stillframe::test
