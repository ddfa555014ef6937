#include "gltf/loaded.hpp"

namespace stillframe::test {
namespace {

testing::AssertionResult has_one_note(const FileBuilder& file, std::string_view words) {
    const std::vector<std::string> notes = ok(file.load()).notes;
    if (notes.size() != 1 || notes[0].find(words) == std::string::npos) {
        return testing::AssertionFailure() << testing::PrintToString(notes);
    }
    return testing::AssertionSuccess();
}

FileBuilder animated_at(std::string_view path) {
    FileBuilder file = triangle_file();
    file.animate(0, path, {0}, file.floats("VEC4", {0, 0, 0, 1}));
    return file;
}

TEST(GltfNotes, AFileThatIsWhollyUnderstoodHasNone) {
    for (const auto& [name, bytes] : sample_files()) {
        const std::size_t unsupported_extensions = name == "dressed.glb" ? 1 : 0;
        EXPECT_EQ(ok(load_bytes(bytes)).notes.size(), unsupported_extensions) << name;
    }
    EXPECT_TRUE(ok(triangle_file().set("/nodes/0/extras/Any", 1).load()).notes.empty());
}

TEST(GltfNotes, AChannelThatIsIgnoredIsNamed) {
    EXPECT_TRUE(has_one_note(animated_at("Rotation"),
                             R"(animations[0].channels[0]: the path "Rotation" is not)"));
    EXPECT_TRUE(has_one_note(animated_at(""), R"(the path "" is not)"));
    EXPECT_TRUE(has_one_note(animated_at("weights"), "no morph targets"));
    EXPECT_TRUE(has_one_note(
        animated_at("rotation").set("/animations/0/channels/0/target/node", "null"), "no node"));
    EXPECT_TRUE(has_one_note(animated_at("rotation").set("/accessors/2/count", 0), "no keys"));
}

TEST(GltfNotes, AMisspeltPropertyOrAnUndeclaredExtensionIsNamed) {
    EXPECT_TRUE(has_one_note(triangle_file().set("/nodes/0/Scale", "[2, 2, 2]"),
                             R"(nodes[0]: "Scale" is not)"));
    EXPECT_TRUE(has_one_note(triangle_file().set("/materials/0/pbrMetallicRoughness/metallic", 1),
                             R"(materials[0].pbrMetallicRoughness: "metallic")"));
    EXPECT_TRUE(has_one_note(studio_file().set("/extensions/KHR_lights_punctual/lights/0/lux", 1),
                             R"(lights[0]: "lux")"));
    EXPECT_TRUE(has_one_note(triangle_file().set("/nodes/0/extensions/KHR_node_hoverability", "{}"),
                             "KHR_node_hoverability"));
}

TEST(GltfNotes, WhatAMaterialLosesIsNamed) {
    const auto textured = [] { return textured_file(png_picture()); };
    EXPECT_TRUE(has_one_note(textured().set_text("/materials/0/alphaMode", "CUTOUT"), "CUTOUT"));
    EXPECT_TRUE(has_one_note(textured().set("/textures/0", "{}"), "textures[0]: it has no source"));
    EXPECT_TRUE(has_one_note(textured().set("/materials/0/normalTexture/scale", 2), "no index"));
    EXPECT_TRUE(has_one_note(textured().set("/textures/0/sampler", 0).set("/samplers/0/wrapS", 7),
                             "samplers[0].wrapS: 7"));
}

TEST(GltfNotes, WhatAMeshOrANodeLosesIsNamed) {
    const auto with = [](const std::string& place, std::string_view json) {
        FileBuilder file = triangle_file();
        file.set(place, json);
        return file;
    };
    EXPECT_TRUE(has_one_note(with(first_attributes + "/normal", "0"), R"("normal")"));
    EXPECT_TRUE(has_one_note(with(first_attributes + "/WEIGHTS_0", "0"), "JOINTS_0"));
    EXPECT_TRUE(has_one_note(with(first_attributes, "{}"), "no POSITION"));
    EXPECT_TRUE(has_one_note(with(first_primitive + "/targets/0/COLOR_0", "0"), "COLOR_0"));
    EXPECT_TRUE(has_one_note(with("/nodes/0/weights", "[1]"), "nodes[0].weights"));
    EXPECT_TRUE(has_one_note(with("/nodes/0/skin", "0").set("/skins/0/joints", "[0]"), "skin"));
    EXPECT_TRUE(has_one_note(
        with("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/_COLOR_0", "0"), "_COLOR_0"));
    EXPECT_TRUE(has_one_note(with("/nodes/0/matrix", "[2,0,0,0, 0,2,0,0, 0,0,2,0, 0,0,0,1]")
                                 .set("/nodes/0/scale", "[3,3,3]"),
                             "it has a matrix"));
    EXPECT_TRUE(has_one_note(with("/nodes/0/camera", "0").set_text("/cameras/0/type", "fisheye"),
                             "fisheye"));
}

TEST(GltfNotes, LightsThatLoseTheirShadowsAreCounted) {
    EXPECT_EQ(ok(studio_file().load({.shadow_casting_lights = 2})).notes,
              std::vector<std::string>{"only 2 of the 3 lights cast shadows"});
}

TEST(GltfNotes, RepeatsShareALineAndTheLinesAreFew) {
    FileBuilder same = chain_file(100);
    FileBuilder various = chain_file(100);
    for (int node = 0; node < 100; ++node) {
        same.set(fmt::format("/nodes/{}/visible", node), 1);
        various.set(fmt::format("/nodes/{0}/tag{0}", node), 1);
    }
    EXPECT_TRUE(has_one_note(same, R"(nodes[0] and 99 more: "visible")"));
    const std::vector<std::string> notes = ok(various.load()).notes;
    ASSERT_EQ(notes.size(), 65U);
    EXPECT_EQ(notes.back(), "36 more things are left out");
}

} // namespace
} // namespace stillframe::test
