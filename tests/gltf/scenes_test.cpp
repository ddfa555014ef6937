#include "gltf/loaded.hpp"

#include <cmath>
#include <future>

namespace stillframe::test {
namespace {

FileBuilder three_scenes() {
    FileBuilder file = triangle_file();
    file.set("/nodes", R"([{"mesh": 0, "name": "a"}, {"mesh": 0, "name": "b"},
                           {"mesh": 0, "name": "c"}])")
        .set("/scenes", R"([{"name": "Day", "nodes": [0]}, {"name": "Night", "nodes": [1]},
                            {"name": "0", "nodes": [2, 0]}])")
        .set("/scene", 1);
    return file;
}

std::string part_names(const FileBuilder& file, const gltf::SceneChoice& scene = {}) {
    std::string names;
    for (const Part& part : model_of(file, {.scene = scene}).parts) {
        names += part.name;
    }
    return names;
}

TEST(GltfScenes, ASceneIsChosenByDefaultByIndexOrByName) {
    const FileBuilder file = three_scenes();
    EXPECT_EQ(part_names(file), "b");
    EXPECT_EQ(part_names(file, 0U), "a");
    EXPECT_EQ(part_names(file, "Day"), "a");
    EXPECT_EQ(part_names(file, "1"), "b");
    EXPECT_EQ(part_names(file, "0"), "ac");
}

TEST(GltfScenes, AWrongChoiceListsTheScenes) {
    const FileBuilder file = three_scenes();
    EXPECT_TRUE(fails(file.load({.scene = "Dusk"}), ErrorCode::UnknownName, R"(1 "Night")"));
    EXPECT_TRUE(fails(file.load({.scene = 3U}), ErrorCode::OutOfRange, R"(0 "Day")"));
}

TEST(GltfScenes, WithNoDefaultTheFirstIsShownAndWithNoScenesEveryNode) {
    FileBuilder file = three_scenes();
    EXPECT_EQ(part_names(file.set("/scene", "null")), "a");
    EXPECT_EQ(part_names(file.set("/scenes", "null")), "abc");
    EXPECT_TRUE(model_of(FileBuilder()).parts.empty());
}

TEST(GltfScenes, ANodeThatIsListedTwiceIsShownOnce) {
    FileBuilder file = three_scenes();
    file.set("/nodes/1/children", "[2, 2]").set("/scenes/1/nodes", "[1, 1, 2]");
    EXPECT_EQ(part_names(file), "bc");
}

TEST(GltfScenes, TheInfoDescribesTheWholeFile) {
    FileBuilder file = three_scenes();
    file.set_text("/asset/generator", "Lathe 3").set("/extensionsUsed", R"(["EXT_texture_webp"])");
    const gltf::Asset asset = ok(file.load());
    EXPECT_EQ(asset.info.generator, "Lathe 3");
    EXPECT_EQ(asset.info.scenes, (std::vector<std::string>{"Day", "Night", "0"}));
    EXPECT_EQ(asset.info.scene, 1U);
    EXPECT_EQ(asset.info.counts.nodes, 3U);
    EXPECT_EQ(asset.info.extensions_used, std::vector<std::string>{"EXT_texture_webp"});
    EXPECT_TRUE(asset.notes.empty());
}

TEST(GltfScenes, OnlyWhatMovesAndItsAncestorsAreJoints) {
    FileBuilder file = chain_file(5);
    file.animate(1, "translation", {0}, file.floats("VEC3", {0, 7, 0}));
    const ModelDesc model = model_of(file);
    ASSERT_EQ(model.joints.size(), 2U);
    EXPECT_EQ(model.joints[1].parent, 0U);
    EXPECT_EQ(model.parts.at(4).mount.joint, 1U);
    EXPECT_EQ(model.parts.at(4).mount.offset.position, glm::dvec3(3, 0, 0));
}

TEST(GltfScenes, ANamedEmptyOnWhatMovesIsASocket) {
    FileBuilder file = chain_file(3);
    file.animate(1, "translation", {0}, file.floats("VEC3", {0, 7, 0}));
    file.set("/nodes/3", R"({"name": "grip", "translation": [0, 0, 2]})");
    file.set("/nodes/4", R"({"name": "start"})");
    file.set("/nodes/2/children", "[3]").set("/nodes/0/children", "[1, 4]");
    const ModelDesc model = model_of(file);
    ASSERT_EQ(model.joints.size(), 3U);
    EXPECT_EQ(model.joints[2].name, "grip");
    EXPECT_EQ(model.joints[2].parent, 1U);
    EXPECT_EQ(model.joints[2].translation, glm::vec3(1, 0, 2));
}

TEST(GltfScenes, AStillNodeKeepsMillimetresTenThousandKilometresOut) {
    FileBuilder file = chain_file(2);
    file.set("/nodes/0/translation", "[10000000.001, 0, 0]");
    EXPECT_NEAR(model_of(file).parts.at(1).mount.offset.position.x, 10'000'001.001, 1e-6);
}

TEST(GltfScenes, AChainOfAHundredThousandNodesLoadsStillOrAnimated) {
    FileBuilder file = chain_file(100'000);
    EXPECT_TRUE(spans(bounds_of(file), {1, 0, 0}, {100'001, 1, 0}));
    file.animate(99'999, "translation", {0}, file.floats("VEC3", {1, 0, 2}));
    EXPECT_TRUE(spans(bounds_of(file, 0), {1, 0, 0}, {100'001, 1, 2}));
}

TEST(GltfScenes, CamerasComeInTheFilesOrderWithTheirLenses) {
    const std::vector<ModelCamera> cameras = model_of(studio_file()).cameras;
    ASSERT_EQ(cameras.size(), 2U);
    EXPECT_EQ(cameras[0].name, "wide");
    EXPECT_EQ(cameras[0].projection, Projection(Perspective{1.5F, 0.25F}));
    EXPECT_EQ(cameras[0].mount.offset.position, glm::dvec3(0, 0, 3));
    EXPECT_EQ(cameras[1].name, "plan");
    EXPECT_EQ(cameras[1].projection, Projection(Orthographic{6, 1, 9}));
}

TEST(GltfScenes, LightsKeepTheirValues) {
    const std::vector<ModelLight> lights = model_of(studio_file()).lights;
    ASSERT_EQ(lights.size(), 3U);
    EXPECT_EQ(lights[0].light.kind, LightKind::Directional);
    EXPECT_EQ(lights[0].light.color * lights[0].light.intensity, glm::vec3(2, 1, 0.5F));
    EXPECT_EQ(lights[1].light.kind, LightKind::Point);
    EXPECT_EQ(lights[1].light.range, 7.0F);
    EXPECT_EQ(lights[2].light.inner_cone, 0.25F);
    EXPECT_EQ(lights[2].light.outer_cone, 0.5F);
    EXPECT_TRUE(std::isinf(lights[2].light.range));
    EXPECT_LT(lights[1].light.shadow_resolution, lights[0].light.shadow_resolution);
}

TEST(GltfScenes, AnExportersZerosInACameraOrLightDoNotCostTheModel) {
    FileBuilder file = studio_file();
    file.set("/cameras/0/perspective", R"({"yfov": 0, "znear": 0, "zfar": 0})")
        .set("/cameras/1/orthographic", R"({"xmag": 0, "ymag": 0, "znear": 0, "zfar": 0})")
        .set("/extensions/KHR_lights_punctual/lights/1/range", 0);
    const ModelDesc model = model_of(file);
    EXPECT_EQ(model.cameras.at(0).projection, Projection(Perspective{}));
    EXPECT_EQ(model.cameras.at(1).projection, Projection(Orthographic{}));
    EXPECT_TRUE(std::isinf(model.lights.at(1).light.range));
}

TEST(GltfScenes, OfDozensOfLightsOnlyTheSunAndTheBrightestCastShadows) {
    FileBuilder file;
    for (int light = 0; light < 40; ++light) {
        file.set("/nodes/-/extensions/KHR_lights_punctual/light", light)
            .set("/extensions/KHR_lights_punctual/lights/-",
                 fmt::format(R"({{"type": "{}", "intensity": {}}})",
                             light == 2 ? "directional" : "point", light % 20));
    }
    std::vector<int> casters;
    int index = 0;
    for (const ModelLight& each : model_of(file).lights) {
        if (each.light.casts_shadows) {
            casters.push_back(index);
        }
        ++index;
    }
    EXPECT_EQ(casters, (std::vector{2, 18, 19, 39}));
}

TEST(GltfScenes, SeveralThreadsLoadAtOnceAndAgree) {
    const auto files = sample_files();
    const auto load_all = [&] {
        std::vector<Box> boxes;
        boxes.reserve(files.size());
        for (const auto& [name, bytes] : files) {
            boxes.push_back(ok(posed_bounds(*ok(load_bytes(bytes)).model)));
        }
        return boxes;
    };
    std::vector<std::future<std::vector<Box>>> threads(8);
    for (auto& thread : threads) {
        thread = std::async(std::launch::async, load_all);
    }
    const std::vector<Box> expected = load_all();
    for (auto& thread : threads) {
        EXPECT_EQ(thread.get(), expected);
    }
}

TEST(GltfScenes, AShearAboveAnAnimatedNodeIsKept) {
    FileBuilder file = triangle_file();
    file.set(
        "/nodes",
        R"([{"children": [1], "matrix": [1,0,0.5,0, 3,-2,0,0, 1,1,1,0, 0,0,7,1]}, {"mesh": 0}])");
    file.animate(1, "translation", {0, 1}, file.floats("VEC3", {0, 0, 0, 0, 0, 1}));
    EXPECT_TRUE(spans(bounds_of(file), {0, -2, 7}, {3, 0, 7.5}));
    EXPECT_TRUE(spans(bounds_of(file, 0, 1.0), {1, -1, 8}, {4, 1, 8.5}));
}

TEST(GltfScenes, ACameraWidensForANarrowPictureAndIsNeverCropped) {
    FileBuilder file = studio_file();
    file.set("/cameras/0/perspective/aspectRatio", 2);
    const std::vector<ModelCamera> cameras = model_of(file).cameras;
    EXPECT_EQ(cameras[0].projection_for({300, 100}), cameras[0].projection);
    EXPECT_NEAR(
        std::tan(std::get<Perspective>(cameras[0].projection_for({100, 100})).vertical_fov / 2),
        2 * std::tan(0.75), 1e-5);
    EXPECT_NEAR(std::get<Orthographic>(cameras[1].projection_for({50, 100})).height, 16, 1e-5);
}

} // namespace
} // namespace stillframe::test
