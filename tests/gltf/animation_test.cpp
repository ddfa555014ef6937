#include "gltf/loaded.hpp"

namespace stillframe::test {
namespace {

TEST(GltfAnimation, ASecondSetOfJointsChangesTheShapeAndTheSkinnedNodeDoesNot) {
    FileBuilder file = character_file();
    EXPECT_EQ(mesh_of(file).influences, 8U);
    EXPECT_TRUE(spans(bounds_of(file), {0, 0, 0}, {6, 1, 0}));
    file.set(first_attributes, R"({"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2})");
    EXPECT_TRUE(spans(bounds_of(file), {0, 0, 0}, {1, 1, 0}));
}

TEST(GltfAnimation, AMeshIsMorphedBeforeItIsSkinned) {
    FileBuilder file = character_file();
    file.set("/meshes/0/weights", "[2]");
    EXPECT_TRUE(spans(bounds_of(file, 0, 1.0), {0, 0, 0}, {6.5, 2, 4}));
    EXPECT_TRUE(spans(bounds_of(file, 1, 0.5), {0, 0, 0}, {6, 1, 1.5}));
}

TEST(GltfAnimation, InverseBindMatricesAreColumnMajorAndDefaultToIdentity) {
    FileBuilder file = character_file();
    file.set("/skins/0/inverseBindMatrices", "null");
    EXPECT_TRUE(spans(bounds_of(file), {0, 0, 0}, {6, 1, 0}));
    file.set("/skins/0/inverseBindMatrices",
             file.floats("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,   0, 0, 1,
                                  1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -10, 0, 0, 1}));
    EXPECT_TRUE(spans(bounds_of(file), {0, 0, 0}, {1, 1, 0}));
}

TEST(GltfAnimation, JointsOutsideTheSceneStillPoseTheSkin) {
    FileBuilder file = character_file();
    file.set("/scenes/0/nodes", "[0]");
    EXPECT_TRUE(spans(bounds_of(file, 0, 1.0), {0, 0, 0}, {6.5, 2, 0}));
}

TEST(GltfAnimation, APrimitiveWithNoJointsFollowsItsNodeEvenUnderASkin) {
    FileBuilder file = character_file();
    file.set(first_attributes, R"({"POSITION": 0})");
    EXPECT_TRUE(spans(bounds_of(file), {500, 0, 0}, {501, 1, 0}));
}

TEST(GltfAnimation, EachNodeHasItsOwnWeightsWhichOutrankTheMeshes) {
    FileBuilder file = character_file();
    file.set("/meshes/0/weights", "[2]")
        .set("/nodes/3", R"({"mesh": 0, "weights": [-7]})")
        .set("/scenes/0/nodes/-", 3);
    EXPECT_EQ(model_of(file).morph_weights, (std::vector<float>{2, -7}));
    EXPECT_TRUE(spans(bounds_of(file), {0, 0, -7}, {6, 1, 2}));
    EXPECT_TRUE(spans(bounds_of(file, 1, 1.0), {0, 0, -7}, {6, 1, 3}));
}

TEST(GltfAnimation, AHundredMorphTargetsAllCount) {
    FileBuilder file = triangle_file();
    const int lift = file.floats("VEC3", {0, 0, 0, 0, 0, 0, 0, 0, 1});
    for (int target = 0; target < 100; ++target) {
        file.set(first_primitive + "/targets/-/POSITION", lift);
    }
    file.animate(0, "weights", {0},
                 file.accessor("SCALAR", std::vector<std::uint8_t>(100, 51), true));
    EXPECT_TRUE(spans(bounds_of(file, 0), {0, 0, 0}, {1, 1, 20}));
}

TEST(GltfAnimation, QuantisedMeshoptMeshesFollowFilteredKeys) {
    const FileBuilder file = meshopt_file();
    EXPECT_TRUE(spans(bounds_of(file, 0, 1.0), {-1, 0, 0}, {0, 1, 0}));
    EXPECT_TRUE(spans(bounds_of(file, 1, 0.5), {0, 0, 4}, {1, 1, 4}));
}

TEST(GltfAnimation, EachInterpolationGivesItsOwnValue) {
    FileBuilder file = triangle_file();
    const int ends = file.floats("VEC3", {0, 0, 0, 0, 0, 8});
    file.animate(0, "translation", {0, 2}, ends, "STEP");
    file.animate(0, "translation", {0, 2}, ends, "LINEAR");
    file.animate(0, "translation", {0, 2},
                 file.floats("VEC3", {0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 8, 0, 0, 0}),
                 "CUBICSPLINE");
    EXPECT_NEAR(bounds_of(file, 0, 1.0).max.z, 0, 1e-4);
    EXPECT_NEAR(bounds_of(file, 1, 1.0).max.z, 4, 1e-4);
    EXPECT_NEAR(bounds_of(file, 2, 1.0).max.z, 5, 1e-4);
}

TEST(GltfAnimation, AnAnimationThatMovesNothingInTheSceneKeepsItsPlaceAsAnEmptyClip) {
    FileBuilder file = triangle_file();
    const int ends = file.floats("VEC3", {0, 0, 0, 0, 0, 8});
    file.set("/nodes/1", "{}");
    file.animate(1, "translation", {0, 1}, ends);
    file.animate(0, "weights", {0, 1}, ends);
    file.animate(0, "pointer", {0, 1}, ends);
    file.animate(0, "translation", {0, 1}, ends);
    file.set_text("/animations/3/name", "Rise");
    const ModelRef model = ok(file.load()).model;
    EXPECT_EQ(ok(model->find_clip("Rise")), 3U);
    EXPECT_EQ(model->desc().joints.size(), 1U);
    EXPECT_TRUE(spans(bounds_of(file, 0, 1.0), {0, 0, 0}, {1, 1, 0}));
}

TEST(GltfAnimation, AClipKeepsItsLengthWhenItsLongestChannelIsLeftOut) {
    FileBuilder file = triangle_file();
    const int spline = file.floats("VEC3", {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 9, 0, 0, 8, 0, 0, 9});
    file.animate(0, "translation", {0, 1}, spline, "CUBICSPLINE");
    file.set("/animations/0/samplers/1/input", file.floats("SCALAR", {0, 5}))
        .set("/animations/0/channels/1", R"({"sampler": 1, "target": {"path": "pointer"}})");
    EXPECT_EQ(model_of(file).clips.at(0)->duration(), 5.0F);
    EXPECT_NEAR(bounds_of(file, 0, 2.0).max.z, 8, 1e-4);
}

TEST(GltfAnimation, AJointWithAMatrixStandsWhereAStillNodeWould) {
    for (const char* matrix : {"[0,2,0,0, -3,0,0,0, 0,0,4,0, 5,6,7,1]",   // turned
                               "[0,2,0,0, 3,0,0,0, 0,0,4,0, 5,6,7,1]",    // mirrored
                               "[-1,0,0,0, 0,-1,0,0, 0,0,-1,0, 0,0,0,1]", // inside out
                               "[0,0,0,0, 0,0,2,0, 3,0,0,0, 0,0,0,1]",    // flat
                               "[0,0,0,0, 1,1,0,0, 0,0,0,0, 0,0,0,1]",    // a line
                               "[0,0,0,0, 0,0,0,0, 0,0,0,0, 1,2,3,1]"}) {
        FileBuilder file = triangle_file();
        file.set("/nodes", R"([{"children": [1]}, {"mesh": 0, "translation": [1, 2, 3]}])")
            .set("/nodes/0/matrix", matrix);
        const Box still = bounds_of(file);
        file.animate(1, "scale", {0}, file.floats("VEC3", {1, 1, 1}));
        ASSERT_EQ(model_of(file).joints.size(), 2U);
        EXPECT_TRUE(spans(bounds_of(file), still.min, still.max)) << matrix;
    }
}

} // namespace
} // namespace stillframe::test
