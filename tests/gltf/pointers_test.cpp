#include "gltf/loaded.hpp"
#include "support/stage.hpp"

#include <numbers>

namespace stillframe::test {
namespace {

const std::string visible_key = "/extensions/KHR_node_visibility/visible";
const std::string base_map = "/materials/0/pbrMetallicRoughness/baseColorTexture";

Animation at_time(double time) {
    return {{0, time, Ending::Clamp}};
}

/// A frame of the file's model, at that time of its first clip.
Snapshot frame_of(const FileBuilder& file, double time, bool meter_lights = false) {
    const gltf::Asset asset = ok(file.load({.meter_lights = meter_lights}));
    EXPECT_EQ(asset.notes, std::vector<std::string>());
    Stage stage;
    const ObjectId id = ok(stage.scene.spawn(asset.model, {.position = {0, 0, -9}}));
    ok(stage.scene.set_animation(id,
                                 asset.model->desc().clips.empty() ? Animation{} : at_time(time)));
    return stage.seal();
}

glm::vec4 drawn_parameter(const FileBuilder& file, double time, std::string_view name,
                          std::size_t floats = 4) {
    const Snapshot frame = frame_of(file, time);
    const FrameMaterial& material =
        frame.materials()[entries_in(frame, frame.views()[0]).at(0).draw.material];
    glm::vec4 value{0.0F};
    const MaterialLayout& layout = *frame.layouts()[material.layout].layout;
    const std::uint32_t offset =
        material.byte_offset + layout.offsets()[ok(layout.parameter(name)).index];
    std::memcpy(&value.x, &frame.material_bytes()[offset], floats * sizeof(float));
    return value;
}

int switches(FileBuilder& file, const std::vector<std::uint8_t>& values) {
    return file.accessor("SCALAR", values);
}

TEST(GltfPointers, MoveNodesAndSingleWeightsAsPlainChannelsDo) {
    FileBuilder file = triangle_file();
    file.set(first_primitive + "/targets", R"([{"POSITION": 0}, {"POSITION": 0}])")
        .point_at("/nodes/0/translation", {0, 2}, file.floats("VEC3", {0, 0, 0, 0, 0, 8}))
        .point_at("/nodes/0/weights/1", {0, 2}, file.floats("SCALAR", {0, 4}));
    EXPECT_TRUE(spans(bounds_of(file, 0, 1.0), {0, 0, 4}, {3, 3, 4}));
    EXPECT_EQ(ok(evaluate_pose(*ok(file.load()).model, at_time(1))).morph_weights,
              (std::vector<float>{0, 2}));
}

TEST(GltfPointers, AMaterialFollowsStepsLinesAndSplines) {
    FileBuilder file = textured_file(png_picture());
    file.point_at("/materials/0/pbrMetallicRoughness/baseColorFactor", {0, 2},
                  file.floats("VEC4", {1, 0, 0, 1, 0, 0, 1, 1}))
        .point_at("/materials/0/alphaCutoff", {0, 0.5F}, file.floats("SCALAR", {0.25F, 0.75F}),
                  "STEP")
        .point_at("/materials/0/pbrMetallicRoughness/roughnessFactor", {0, 2},
                  file.floats("SCALAR", {0, 0, 0.5F, 0, 1, 0}), "CUBICSPLINE");
    EXPECT_TRUE(is_near(drawn_parameter(file, 0.5, "base_color"), {0.75, 0, 0.25}, 1e-6));
    EXPECT_EQ(drawn_parameter(file, 0.4999, "alpha_cutoff", 1).x, 0.25F);
    EXPECT_EQ(drawn_parameter(file, 0.5, "alpha_cutoff", 1).x, 0.75F);
    // Half way, Hermite's weights are 1/2 for each value and 1/8 of the gap for a tangent.
    EXPECT_NEAR(drawn_parameter(file, 1, "roughness", 1).x, 0.5 + 0.5 * 2 / 8, 1e-3);
}

TEST(GltfPointers, ProductsAndAnglesFollowTheirCurvesBetweenKeys) {
    FileBuilder file = textured_file(png_picture());
    file.point_at("/materials/0/emissiveFactor", {0, 1}, file.floats("VEC3", {0, 0, 0, 1, 0, 0}))
        .point_at("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength",
                  {0, 1}, file.floats("SCALAR", {0, 10}))
        .point_at(base_map + "/extensions/KHR_texture_transform/rotation", {0, 1},
                  file.floats("SCALAR", {0, 2 * std::numbers::pi_v<float>}));
    EXPECT_NEAR(drawn_parameter(file, 0.3, "emissive", 3).x, 0.9, 2e-3);
    EXPECT_TRUE(
        is_near(drawn_parameter(file, 0.25, "base_color_texture_matrix"), {0, -1, 1}, 3e-3));
}

TEST(GltfPointers, ALayerThatIsIdleAtRestIsKeptAndItsMapsMoveApart) {
    FileBuilder file = textured_file(png_picture());
    const std::string coat = "/materials/0/extensions/KHR_materials_clearcoat";
    file.set(coat,
             R"({"clearcoatTexture": {"index": 0}, "clearcoatRoughnessTexture": {"index": 0}})")
        .point_at(coat + "/clearcoatFactor", {0, 1}, file.floats("SCALAR", {0, 1}))
        .point_at(coat + "/clearcoatRoughnessTexture/extensions/KHR_texture_transform/offset",
                  {0, 1}, file.floats("VEC2", {0, 0, 2, 0}));
    EXPECT_EQ(drawn_parameter(file, 0.5, "clearcoat", 1).x, 0.5F);
    EXPECT_EQ(ok(model_of(file).parts[0].material.get("clearcoat_roughness_slot")),
              ParameterValue(1));
    EXPECT_EQ(drawn_parameter(file, 0.5, "layer_texture_0_offset").x, 0.0F);
    EXPECT_EQ(drawn_parameter(file, 0.5, "layer_texture_1_offset").x, 1.0F);
}

TEST(GltfPointers, LightsAndCamerasFollowTheirs) {
    FileBuilder file = studio_file();
    file.point_at("/extensions/KHR_lights_punctual/lights/0/intensity", {0, 1},
                  file.floats("SCALAR", {2, 6}))
        .point_at("/cameras/1/orthographic/ymag", {0, 1}, file.floats("SCALAR", {1, 3}))
        .point_at("/nodes/2" + visible_key, {0, 0.75F}, switches(file, {1, 0}), "STEP");
    const Snapshot frame = frame_of(file, 0.5);
    ASSERT_EQ(frame.lights().size(), 3U);
    EXPECT_EQ(frame.lights()[0].light.intensity, 4.0F);
    EXPECT_EQ(frame_of(file, 1).lights().size(), 2U);

    const ModelCamera camera = ok(evaluate_camera(*ok(file.load()).model, 1, at_time(0.5)));
    EXPECT_NEAR(std::get<Orthographic>(camera.projection).height, 4, 1e-5);
    EXPECT_NEAR(camera.aspect_ratio, 2, 5e-3);
}

TEST(GltfPointers, OneThatNamesNothingIsRefusedAndOneThatIsNotSupportedIsNoted) {
    const auto pointing_at = [](std::string_view pointer,
                                const std::vector<float>& times = {0, 1}) {
        FileBuilder file = textured_file(png_picture());
        return file.point_at(pointer, times, file.floats("SCALAR", {0, 1})).load();
    };
    EXPECT_TRUE(
        fails(pointing_at("/materials/7/alphaCutoff"), ErrorCode::MalformedFile, "/materials/7"));
    EXPECT_TRUE(
        fails(pointing_at("/materials/0/emissiveFactor"), ErrorCode::MalformedFile, "output"));
    EXPECT_TRUE(fails(pointing_at("/materials/0/alphaCutoff", {1, 0}), ErrorCode::MalformedFile,
                      "times fall"));
    EXPECT_NE(ok(pointing_at("/materials/0/doubleSided")).notes.at(0).find("cannot be animated"),
              std::string::npos);
}

TEST(GltfVisibility, AHiddenNodeTakesItsDescendantsAndLightsButNoCamera) {
    FileBuilder file = studio_file();
    file.set("/nodes/0" + visible_key, "false")
        .set("/nodes/1" + visible_key, "true")
        .set("/nodes/1/mesh", 0);
    const ModelDesc model = model_of(file);
    EXPECT_TRUE(model.parts.empty());
    EXPECT_TRUE(model.lights.empty());
    EXPECT_EQ(model.cameras.size(), 2U);
}

TEST(GltfVisibility, ANodeShowsOnlyWhileItAndAllAboveItDo) {
    FileBuilder file = chain_file(4);
    file.set("/nodes/1" + visible_key, "false")
        .point_at("/nodes/1" + visible_key, {0, 1}, switches(file, {0, 255}), "STEP")
        .point_at("/nodes/3" + visible_key, {0, 2}, switches(file, {1, 0}), "STEP");
    const ModelRef model = ok(file.load()).model;
    using Parts = std::vector<std::uint32_t>;
    EXPECT_EQ(ok(evaluate_pose(*model)).hidden_parts, (Parts{1, 2, 3}));
    EXPECT_EQ(ok(evaluate_pose(*model, at_time(0.9))).hidden_parts, (Parts{1, 2, 3}));
    EXPECT_EQ(ok(evaluate_pose(*model, at_time(1))).hidden_parts, Parts{});
    EXPECT_EQ(ok(evaluate_pose(*model, at_time(2))).hidden_parts, Parts{3});
    EXPECT_NEAR(bounds_of(file, 0, 1).max.x - bounds_of(file).max.x, 3, 1e-5);
}

TEST(GltfLights, ShineAlikeFromSpawnWhateverTheirUnitsUnlessThatIsTurnedOff) {
    const auto intensity_of = [](int lux, bool meter_lights) {
        FileBuilder file = triangle_file();
        file.set("/extensions/KHR_lights_punctual/lights/0",
                 fmt::format(R"({{"type": "directional", "intensity": {}}})", lux))
            .set("/nodes/0/extensions/KHR_lights_punctual/light", 0);
        return frame_of(file, 0, meter_lights).lights()[0].light.intensity;
    };
    EXPECT_NEAR(intensity_of(1, true), Light().intensity, 1e-4);
    EXPECT_NEAR(intensity_of(683, true), Light().intensity, 1e-4);
    EXPECT_EQ(intensity_of(683, false), 683.0F);
}

} // namespace
} // namespace stillframe::test
