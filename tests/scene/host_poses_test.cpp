// A host's palette or weights are never dropped, or left half applied, without a word.

#include "support/stage.hpp"

#include <gmock/gmock.h>

namespace stillframe::test {
namespace {

MeshRef cube_that_reads(std::uint32_t joints, std::size_t targets) {
    MeshDesc desc = joints > 0 ? figure_desc(joints).parts[0].mesh->desc() : cube_desc();
    desc.morph_targets.assign(targets, {.positions = desc.positions});
    return ok(Mesh::create(desc));
}

/// Gives the figure a palette that puts its last joint 7 m up. It returns nothing if that is
/// refused, which must name the cause and change nothing.
std::optional<Snapshot> frame_under_a_palette(Stage& stage, ObjectId id, const Affine& bind) {
    const FrameContents before = contents_of(stage.seal());
    const Matrix3x4 raised = Matrix3x4::from(Affine(Transform{{0, 7, 0}}) * bind);
    const Result<> given =
        stage.scene.set_palette(id, std::array{raised, raised}, {{-9, -9, -9}, {9, 9, 9}});
    if (given) {
        return stage.seal();
    }
    EXPECT_THAT(given.error().message,
                testing::AnyOf(testing::HasSubstr("rider"), testing::HasSubstr("joint")));
    EXPECT_TRUE(have_same(contents_of(stage.seal()), before));
    return std::nullopt;
}

TEST(HostPalettes, CarryWhatRidesOnJointsOrAreRefused) {
    const Affine bind(Transform{{0, -1, 0}, glm::angleAxis(0.7F, y_axis)});
    const Mount mount{1, Affine(Transform{{0, 0, 1}})};
    for (const bool is_light : {false, true}) {
        ModelDesc desc = figure_desc();
        desc.skins[0].inverse_binds.assign(2, Matrix3x4::from(bind));
        if (is_light) {
            desc.lights = {{"rider", {.kind = LightKind::Point, .casts_shadows = false}, mount}};
        } else {
            desc.parts.push_back({.name = "rider", .mesh = cube_mesh(), .mount = mount});
        }
        Stage stage;
        const ObjectId id = ok(stage.scene.spawn(ok(Model::create(desc)), {{0, 0, -50}}));
        if (const std::optional frame = frame_under_a_palette(stage, id, bind)) {
            const glm::dvec3 shown =
                is_light ? frame->lights()[0].position : entry_of_part(*frame, id, 1).position;
            EXPECT_LT(glm::distance(shown, glm::dvec3{0, 7, -49}), 1e-3)
                << (is_light ? "the light" : "the part") << " is at height " << shown.y;
        }
    }
}

TEST(HostPalettes, AreTakenByAModelWhoseRigidPartsRideOnNoJoint) {
    ModelDesc desc = figure_desc();
    desc.parts.push_back({.mesh = cube_mesh(), .mount = {.offset = Affine(Transform{{0, 0, 1}})}});
    Stage stage;
    const ObjectId id = ok(stage.scene.spawn(ok(Model::create(desc)), {{0, 0, -50}}));
    const std::optional frame = frame_under_a_palette(stage, id, {});
    ASSERT_TRUE(frame);
    EXPECT_EQ(entry_of_part(*frame, id, 1).position, (glm::dvec3{0, 0, -49}));
}

/// A mesh with three joints and two morph targets, of whose users one is posed by the host.
class ReplacingAPosedMesh : public testing::TestWithParam<Mobility> {
protected:
    ReplacingAPosedMesh() {
        ok(stage.scene.replace_mesh(stage.cube, mesh));
        stage.add_cube({1, 0, -5}, GetParam());
        // A material of its own must not hide it from the check.
        ok(stage.scene.set_material(posed, 0, ok(stage.scene.add_material({}))));
    }

    void give_palette() {
        ok(stage.scene.set_palette(posed, std::array<Matrix3x4, 3>{}, {{-9, -9, -9}, {9, 9, 9}}));
    }
    void expect_refused(const MeshRef& replacement, const std::string& word) {
        const FrameContents before = contents_of(stage.seal());
        const Result<> replaced = stage.scene.replace_mesh(stage.cube, replacement);
        ASSERT_FALSE(replaced);
        EXPECT_THAT(replaced.error().message, testing::HasSubstr(word));
        EXPECT_EQ(ok(stage.scene.mesh(stage.cube)), mesh);
        EXPECT_TRUE(have_same(contents_of(stage.seal()), before));
    }

    Stage stage;
    MeshRef mesh = cube_that_reads(3, 2);
    ObjectId posed = stage.add_cube({0, 0, -5}, GetParam());
};

TEST_P(ReplacingAPosedMesh, IsRefusedWhileAPaletteWouldNotFit) {
    give_palette();
    expect_refused(cube_that_reads(4, 2), "palette");
    expect_refused(cube_that_reads(0, 2), "palette");
    ok(stage.scene.destroy(posed));
    ok(stage.scene.replace_mesh(stage.cube, cube_that_reads(4, 2)));
}

TEST_P(ReplacingAPosedMesh, IsRefusedWhileWeightsWouldNotFit) {
    ok(stage.scene.set_morph_weights(posed, std::array{0.5F, 1.0F}));
    for (const std::size_t targets : {0U, 1U, 3U}) {
        expect_refused(cube_that_reads(3, targets), "weights");
    }
    ok(stage.scene.set_morph_weights(posed, {}));
    ok(stage.scene.replace_mesh(stage.cube, cube_that_reads(3, 3)));
}

TEST_P(ReplacingAPosedMesh, KeepsAPaletteAndWeightsThatFit) {
    give_palette();
    ok(stage.scene.set_morph_weights(posed, std::array{0.5F, 1.0F}));
    for (const std::uint32_t joints : {2U, 3U}) {
        ok(stage.scene.replace_mesh(stage.cube, cube_that_reads(joints, 2)));
        const Snapshot frame = stage.seal();
        const Instance instance = entry_of_part(frame, posed, 0).instance;
        EXPECT_NE(instance.palette, no_index);
        ASSERT_NE(instance.morph_weights, no_index);
        EXPECT_EQ(frame.morph_weights()[instance.morph_weights], 0.5F);
    }
}

INSTANTIATE_TEST_SUITE_P(MovingOrStill, ReplacingAPosedMesh,
                         testing::Values(Mobility::Moving, Mobility::Still));

} // namespace
} // namespace stillframe::test
