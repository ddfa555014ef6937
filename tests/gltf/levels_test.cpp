#include "gltf/likeness.hpp"
#include "gltf/loaded.hpp"
#include "support/stage.hpp"

namespace stillframe::test {
namespace {

constexpr const char* hidden_node = R"({"KHR_node_visibility": {"visible": false}})";

/// Two houses with a door each, a start point, a lamp, a camera, and a hidden chest with a lid.
FileBuilder street_file() {
    FileBuilder file = triangle_file();
    file.set("/nodes", R"([
        {"name": "Door", "mesh": 0, "translation": [1, 0, 0], "extras": {"key": "brass"}},
        {"name": "West", "children": [0], "translation": [-3, 0, -20]},
        {"name": "East", "children": [3], "translation": [3, 0, -20]},
        {"name": "Door", "mesh": 0, "translation": [2, 0, 0]},
        {"name": "Start", "translation": [0, 1, 2], "scale": [1, -2, 1]},
        {"name": "Lamp", "extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"name": "Eye", "camera": 0},
        {"name": "Chest", "mesh": 0, "children": [8], "translation": [0, 0, -20]},
        {"name": "Lid", "mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"name": "Elsewhere"}])")
        .set("/nodes/7/extensions", hidden_node)
        .set("/scenes/0/nodes", "[1, 2, 4, 5, 6, 7]")
        .set("/cameras/0", R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 1}})")
        .set("/extensions/KHR_lights_punctual/lights/0", R"({"type": "point", "intensity": 9})");
    return file;
}

class GltfLevel : public testing::Test, public Stage {
protected:
    std::size_t instances_drawn() {
        const Snapshot frame = seal();
        return entries_in(frame, frame.views()[0]).size();
    }
    glm::dvec3 position_of(ObjectId id) const { return ok(scene.world_transform(id)).position; }

    gltf::Asset street = ok(street_file().load());
};

TEST_F(GltfLevel, AnAssetListsItsScenesNodesDepthFirst) {
    std::string listed;
    for (const gltf::Node& node : street.nodes()) {
        listed += fmt::format("{}<{}{} ", node.name, static_cast<int>(node.parent),
                              node.visible ? "" : " hidden");
    }
    EXPECT_EQ(listed, "West<-1 Door<0 East<-1 Door<2 Start<-1 Lamp<-1 Eye<-1 Chest<-1 hidden "
                      "Lid<7 hidden ");
    EXPECT_EQ(street.nodes()[0].extras, "");
    EXPECT_EQ(street.nodes()[1].extras, R"({"key":"brass"})");
    EXPECT_EQ(street.nodes()[4].transform.scale, glm::vec3(1, -2, 1));
    EXPECT_EQ(street.nodes()[5].camera, no_index);
    EXPECT_EQ(street.nodes()[6].camera, 0U);
}

TEST_F(GltfLevel, ExtrasOfAnyTypeAndDepthKeepTheirValues) {
    const std::string deep = std::string(50'000, '[') + std::string(50'000, ']');
    for (const std::string& extras : std::vector<std::string>{
             R"({"":[],"a\"b":{"c":[1,{},null,[true]],"d":-0.5},"id":18446744073709551615})",
             "\"007 \xc3\xa9\\n\\u001b\"", "0", "{}", deep}) {
        const std::string file = R"({"asset": {}, "nodes": [{"extras": )" + extras + "}]}";
        EXPECT_EQ(ok(load_bytes(file, {.limits = {.json_depth = 60'000}})).nodes()[0].extras,
                  extras);
    }
}

TEST_F(GltfLevel, ANodeIsFoundThenMovedHiddenAndRemoved) {
    const gltf::Level level = ok(gltf::instantiate(scene, street, {.position = {0, 1, 0}}));
    const ObjectId west = ok(level.find("West"));
    const ObjectId door = ok(level.find("Door"));
    EXPECT_EQ(ok(scene.parent(door)), west);
    EXPECT_EQ(ok(scene.parent(west)), level.root());
    EXPECT_TRUE(is_near(position_of(ok(level.find("Start"))), {0, 2, 2}));
    EXPECT_EQ(ok(scene.transform(ok(level.find("Start")))).scale, glm::vec3(1, -2, 1));

    ok(scene.set_transform(west, {.position = {-5, 0, -20}}));
    EXPECT_TRUE(is_near(entry_of(seal(), door).value().position, {-4, 1, -20}));
    ok(scene.set_visible(west, false));
    EXPECT_EQ(instances_drawn(), 1U);
    ok(scene.destroy(ok(level.find("East"))));
    EXPECT_EQ(instances_drawn(), 0U);
    ok(scene.destroy(level.root()));
    EXPECT_EQ(scene.object_count(), 1U);
}

TEST_F(GltfLevel, NamesThatRepeatAreToldApartByAnAncestor) {
    const gltf::Level level = ok(gltf::instantiate(scene, street));
    EXPECT_EQ(ok(level.find("Door", level.root())), level.objects()[1]);
    EXPECT_EQ(ok(level.find("Door", ok(level.find("East")))), level.objects()[3]);
    EXPECT_TRUE(fails(level.find("Elsewhere"), ErrorCode::UnknownName, R"(named "Elsewhere")"));
    EXPECT_TRUE(fails(level.find("Lid", ok(level.find("East"))), ErrorCode::UnknownName,
                      R"("Lid" below "East")"));
    EXPECT_TRUE(fails(level.find("Door", level.objects()[1]), ErrorCode::UnknownName));
    EXPECT_TRUE(fails(level.find("Door", camera), ErrorCode::InvalidArgument, "not of this level"));
    EXPECT_TRUE(fails(gltf::Level().find("Door"), ErrorCode::UnknownName, "Door"));
}

TEST_F(GltfLevel, ARaysObjectLeadsBackToItsNodeAfterTheAssetHasGone) {
    // The second level takes the first one's slots, in whatever order they were freed.
    const gltf::Level gone = ok(gltf::instantiate(scene, street));
    ok(scene.destroy(gone.root()));
    const gltf::Level level = ok(gltf::instantiate(scene, std::exchange(street, {})));
    const RayHit hit = ok(scene.cast_ray({{-1.8, 0.2, 0}, {0, 0, -1}})).value();
    ASSERT_EQ(level.node_of(hit.object), &level.nodes()[1]);
    EXPECT_EQ(level.node_of(hit.object)->extras, R"({"key":"brass"})");
    for (std::size_t node = 0; node < level.nodes().size(); ++node) {
        EXPECT_EQ(level.node_of(level.objects()[node]), &level.nodes()[node]);
        EXPECT_EQ(level.node_of(gone.objects()[node]), nullptr);
    }
    EXPECT_EQ(level.node_of(level.root()), nullptr);
}

TEST_F(GltfLevel, ANodeThatStartsHiddenCanBeShownWithItsLight) {
    EXPECT_EQ(street.model->desc().parts.size(), 2U);
    const gltf::Level level = ok(gltf::instantiate(scene, street));
    ok(scene.set_visible(level.root(), false));
    EXPECT_EQ(instances_drawn(), 0U);
    ok(scene.set_visible(level.root(), true));
    EXPECT_EQ(instances_drawn(), 2U);
    EXPECT_EQ(seal().lights().size(), 1U);
    ok(scene.set_visible(ok(level.find("Chest")), true));
    EXPECT_EQ(instances_drawn(), 4U);
    EXPECT_EQ(seal().lights().size(), 2U);
    EXPECT_EQ(ok(scene.light(LightId{ok(level.find("Lid"))})).intensity,
              9 * street.model->desc().light_scale);
}

TEST_F(GltfLevel, AHiddenCharacterKeepsItsSkin) {
    FileBuilder file = character_file();
    file.set("/nodes/0/extensions", hidden_node);
    const gltf::Level level =
        ok(gltf::instantiate(scene, ok(file.load()), {.position = {0, 0, -20}}));
    ok(scene.set_visible(level.objects()[0], true));
    const Snapshot frame = seal();
    const std::uint32_t palette = entry_of(frame, level.objects()[0]).value().instance.palette;
    ASSERT_NE(palette, no_index);
    EXPECT_TRUE(is_near(frame.palettes()[palette + 1].translation(), {10, 0, 0}));
}

TEST_F(GltfLevel, ManyCopiesAreOneDrawFromSharedBlocks) {
    for (int copy = 0; copy < 50; ++copy) {
        ok(gltf::instantiate(scene, street, {.position = {0, 0, -copy}}, Mobility::Still,
                             {.layers = 5, .user_data = 7}));
    }
    const Snapshot frame = seal();
    ASSERT_EQ(frame[frame.views()[0].opaque].size(), 1U);
    const std::vector entries = entries_in(frame, frame.views()[0]);
    ASSERT_EQ(entries.size(), 100U);
    EXPECT_EQ(entries.back().instance.layers, 5U);
    EXPECT_EQ(entries.back().instance.user_data, 7U);
    for (const InstanceBlock& block : frame.blocks()) {
        EXPECT_TRUE(block.version);
    }
}

TEST_F(GltfLevel, AFailureLeavesNoObject) {
    FileBuilder file = street_file();
    file.set("/nodes/6/translation", "[1e35, 0, 0]");
    EXPECT_TRUE(fails(gltf::instantiate(scene, ok(file.load())), ErrorCode::LimitExceeded, "Eye"));
    EXPECT_TRUE(fails(gltf::instantiate(scene, street, {.position = {NAN, 0, 0}}),
                      ErrorCode::NotFinite, "the root"));
    EXPECT_TRUE(fails(gltf::instantiate(scene, {}), ErrorCode::InvalidArgument));
    street.model = figure_model();
    EXPECT_TRUE(fails(gltf::instantiate(scene, street), ErrorCode::InvalidArgument, "1 parts"));
    EXPECT_EQ(scene.object_count(), 1U);
}

TEST_F(GltfLevel, ItShowsTheModelThatTheAssetHasNow) {
    ok(scene.destroy(ok(gltf::instantiate(scene, street)).root()));
    ModelDesc changed = street.model->desc();
    changed.parts[1].mesh = cube_mesh();
    street.model = ok(Model::create(changed));
    EXPECT_EQ(level_unlike_model(street), "");
}

TEST_F(GltfLevel, AClipMovesItsNodesAndLeavesTheOthersWhereTheHostPutThem) {
    FileBuilder file = street_file();
    file.animate(0, "translation", {0, 1}, file.floats("VEC3", {1, 0, 0, 1, 4, 0}));
    const gltf::Level level = ok(gltf::instantiate(scene, ok(file.load())));
    const ObjectId door = ok(level.find("Door"));
    ok(scene.set_transform(ok(level.find("West")), {.position = {50, 0, 0}}));
    ok(level.set_animation(scene, {.playing = {0, 0.5}}));
    EXPECT_TRUE(fails(level.set_animation(scene, {.playing = {1}}), ErrorCode::OutOfRange));
    EXPECT_TRUE(is_near(position_of(door), {51, 2, 0}));

    ok(scene.destroy(door));
    EXPECT_TRUE(level.set_animation(scene, {.playing = {0}}));
    ok(scene.destroy(level.root()));
    EXPECT_TRUE(fails(level.set_animation(scene, {}), ErrorCode::StaleHandle));
}

TEST_F(GltfLevel, AClipLeavesWhatOnlyOtherClipsDrive) {
    FileBuilder file = street_file();
    file.set(first_primitive + "/material", 0).set("/materials/0", "{}");
    file.set(first_primitive + "/targets/0/POSITION", 0);
    const int rising = file.floats("SCALAR", {0, 1});
    const int slide = file.floats("VEC3", {0, 0, 0, 0, 4, 0});
    file.animate(0, "translation", {0, 1}, slide);
    file.animate(3, "translation", {0, 1}, slide);
    file.set("/animations/1/channels/1", R"({"sampler": 0, "target": {"path": "pointer",
        "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/emissiveFactor"}}}})");
    file.point_at("/nodes/0/weights", {0, 1}, rising);
    file.point_at("/materials/0/pbrMetallicRoughness/roughnessFactor", {0, 1}, rising);
    file.point_at("/extensions/KHR_lights_punctual/lights/0/intensity", {0, 1}, rising);
    file.point_at("/nodes/0/extensions/KHR_node_visibility/visible", {0, 1},
                  file.accessor<std::uint8_t>("SCALAR", {1, 1}), "STEP");
    const gltf::Level level = ok(gltf::instantiate(scene, ok(file.load())));
    const ObjectId door = level.objects()[1];
    const LightId lamp{ok(level.find("Lamp"))};
    const MaterialId paint = ok(scene.material_of(door));
    const auto roughness = [&] {
        return std::get<float>(ok(ok(scene.material(paint)).get("roughness")));
    };
    ok(scene.set_transform(door, {.position = {7, 0, 0}}));
    ok(scene.set_morph_weights(door, std::array{0.75F}));
    ok(scene.set_setting(door, &ObjectSettings::visible, false));
    ok(scene.set_parameter(paint, "roughness", 0.125F));
    ok(scene.set_light(lamp, {.intensity = 77}));

    ok(level.set_animation(scene, {.playing = {1, 0.5}}));
    EXPECT_TRUE(is_near(position_of(door), {4, 0, -20}));
    EXPECT_EQ(ok(scene.pose(door)).morph_weights, std::vector{0.75F});
    EXPECT_FALSE(ok(scene.settings(door)).visible);
    EXPECT_EQ(roughness(), 0.125F);
    EXPECT_EQ(ok(scene.light(lamp)).intensity, 77.0F);

    ok(level.set_animation(scene, {.layers = {{{0}, 0.0F}}}));
    EXPECT_TRUE(is_near(position_of(level.objects()[3]), {3, 2, -20}));
    EXPECT_TRUE(is_near(position_of(door), {-2, 0, -20}));
    EXPECT_EQ(ok(scene.pose(door)).morph_weights, std::vector{0.0F});
    EXPECT_TRUE(ok(scene.settings(door)).visible);
    EXPECT_EQ(roughness(), 1.0F);
    EXPECT_EQ(ok(scene.light(lamp)).kind, LightKind::Point);
}

TEST_F(GltfLevel, ASkinKeepsItsPoseUntilABoneMovesAndThenAllItsBonesFollow) {
    const gltf::Level level = ok(gltf::instantiate(scene, ok(character_file().load())));
    const ObjectId hip = ok(level.find("hip"));
    const auto hip_sizes = [&] {
        return std::pair(ok(scene.pose(level.objects()[0])).joints[0].affine().linear[0].x,
                         ok(scene.transform(hip)).scale.x);
    };
    ok(level.set_animation(scene, {.playing = {0, 0.5}}));
    ok(level.set_animation(scene, {}));
    EXPECT_EQ(hip_sizes(), std::pair(1.5F, 1.5F));
    ok(level.set_animation(scene, {.overrides = {{.joint = 1, .scale = glm::vec3{3}}}}));
    EXPECT_EQ(hip_sizes(), std::pair(1.0F, 1.0F));
}

TEST_F(GltfLevel, APoseThatTheSceneRefusesChangesNothingAndAReplacedModelIsSkipped) {
    FileBuilder file = character_file();
    file.set(first_primitive + "/material", 0).set("/materials/0", "{}");
    file.set("/nodes/0/children", "[3]").set("/nodes/3", "{}");
    file.animate(3, "translation", {0, 0.5F, 1},
                 file.floats("VEC3", {0, 0, 0, 0, 0, 0, 1e30F, 0, 0}));
    file.point_at("/materials/0/pbrMetallicRoughness/roughnessFactor", {0, 1},
                  file.floats("SCALAR", {0, 1}));
    const gltf::Level level = ok(gltf::instantiate(scene, ok(file.load())));
    const ObjectId body = level.objects()[0];
    const ObjectId hip = ok(level.find("hip"));
    const Version paint = ok(scene.material(ok(scene.material_of(body)))).version();
    EXPECT_TRUE(fails(level.set_animation(scene, {.playing = {0, 0.75}, .layers = {{{2, 0.75}}}}),
                      ErrorCode::LimitExceeded));
    EXPECT_EQ(ok(scene.transform(hip)).scale.x, 1.0F);
    EXPECT_EQ(ok(scene.material(ok(scene.material_of(body)))).version(), paint);

    ok(scene.set_appearance(body, {.mesh = cube, .material = white}));
    EXPECT_TRUE(level.set_animation(scene, {.playing = {0, 0.25}}));
    EXPECT_EQ(ok(scene.transform(hip)).scale.x, 1.25F);
}

TEST_F(GltfLevel, CopiesPlayTheirMaterialsApart) {
    FileBuilder file = street_file();
    file.set(first_primitive + "/material", 0).set("/materials/0", "{}");
    file.point_at("/materials/0/pbrMetallicRoughness/roughnessFactor", {0, 1},
                  file.floats("SCALAR", {0, 1}));
    const gltf::Asset asset = ok(file.load());
    const gltf::Level first = ok(gltf::instantiate(scene, asset));
    const gltf::Level second = ok(gltf::instantiate(scene, asset));
    const auto roughness_of = [&](ObjectId id) {
        return std::get<float>(ok(ok(scene.material(ok(scene.material_of(id)))).get("roughness")));
    };
    ok(scene.destroy(first.objects()[1]));
    ok(first.set_animation(scene, {.playing = {0, 0.25}}));
    EXPECT_EQ(roughness_of(first.objects()[3]), 0.25F);
    EXPECT_EQ(roughness_of(second.objects()[3]), 1.0F);
    ok(first.set_animation(scene, {.layers = {{{0}, 0.0F}}}));
    EXPECT_EQ(roughness_of(first.objects()[3]), 1.0F);
    EXPECT_EQ(level_unlike_model(asset), "");
}

TEST_F(GltfLevel, AVeryDeepTreeIsMadeDrawnAndRemoved) {
    constexpr int depth = 20'000;
    const gltf::Level level = ok(gltf::instantiate(scene, ok(chain_file(depth).load())));
    ok(scene.set_transform(camera, {.position = {depth, 0, 5}}));
    EXPECT_TRUE(is_near(entry_of(seal(), level.objects().back()).value().position, {depth, 0, 0}));
    ok(scene.destroy(level.root()));
    EXPECT_EQ(scene.object_count(), 1U);
}

TEST(GltfLikeness, EverySampleLooksAsItsModelDoes) {
    for (const auto& [name, bytes] : sample_files()) {
        EXPECT_EQ(level_unlike_model(ok(load_bytes(bytes))), "") << name;
    }
    EXPECT_EQ(level_unlike_model(ok(street_file().load())), "");
}

TEST(GltfLikeness, MirrorsShearAndAParentOutsideTheSceneAreKept) {
    FileBuilder file = chain_file(5);
    file.set("/scenes/0/nodes", "[1]")
        .set("/nodes/1/scale", "[1, -3, 1]")
        .set("/nodes/2/matrix", "[1,0,0,0, 0.5,1,0,0, 0,0,1,0, 0,2,0,1]")
        .set("/nodes/3/matrix", "[0,2,0,0, 1,0,0,0, 0,0,1,0, 0,0,3,1]");
    EXPECT_EQ(level_unlike_model(ok(file.load())), "");
    file.animate(0, "scale", {0, 1}, file.floats("VEC3", {1, 1, 1, 2, 3, 4}));
    file.animate(4, "translation", {0, 1}, file.floats("VEC3", {1, 1, 1, 2, 3, 4}));
    EXPECT_EQ(level_unlike_model(ok(file.load())), "");
}

TEST(GltfLikeness, ASkinIgnoresItsNodesTransformButThatNodesChildrenDoNot) {
    FileBuilder file = character_file();
    file.set("/meshes/1/primitives/0/attributes/POSITION", 0)
        .set("/meshes/0/primitives/1/attributes/POSITION", 0)
        .set("/nodes/0/children", "[4]")
        .set("/nodes/3", R"({"children": [0, 1, 2], "scale": [2, 1, 3]})")
        .set("/nodes/4", R"({"mesh": 1, "translation": [0, 4, 0]})")
        .set("/scenes/0/nodes", "[3]");
    file.animate(3, "rotation", {0, 1}, file.floats("VEC4", {0, 0, 0, 1, 0, 0.8F, 0, 0.6F}));
    EXPECT_EQ(level_unlike_model(ok(file.load())), "");
}

TEST(GltfLikeness, NodesWithOneMeshKeepTheirOwnMorphWeights) {
    FileBuilder file = chain_file(3);
    file.set(first_primitive + "/targets/0/POSITION", 0).set("/nodes/1/weights", "[0.5]");
    file.animate(2, "weights", {0, 1}, file.floats("SCALAR", {0, 3}));
    EXPECT_EQ(level_unlike_model(ok(file.load())), "");
}

TEST(GltfLikeness, AClipShowsAHiddenNodeWithItsLight) {
    FileBuilder file = street_file();
    file.point_at("/nodes/7/extensions/KHR_node_visibility/visible", {0, 0.5F, 1},
                  file.accessor<std::uint8_t>("SCALAR", {0, 1, 1}), "STEP");
    EXPECT_EQ(level_unlike_model(ok(file.load())), "");
}

TEST(GltfLikeness, EveryOutsideModelLooksAsItsModelDoes) {
    if (!std::filesystem::exists(OUTSIDE_MODELS)) {
        GTEST_SKIP() << "There are no outside models in " << OUTSIDE_MODELS;
    }
    std::size_t compared = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(OUTSIDE_MODELS)) {
        if (entry.path().extension() != ".glb" && entry.path().extension() != ".gltf") {
            continue;
        }
        if (const Result<gltf::Asset> asset = gltf::load(entry.path())) {
            EXPECT_EQ(level_unlike_model(*asset), "") << entry.path();
            ++compared;
        }
    }
    EXPECT_GT(compared, 0U);
}

} // namespace
} // namespace stillframe::test
