#include "gltf/loaded.hpp"

namespace stillframe::test {
namespace {

testing::AssertionResult is_past(const FileBuilder& file, const gltf::Limits& limits,
                                 std::string_view words) {
    return fails(file.load({.limits = limits}), ErrorCode::LimitExceeded, words);
}

constexpr gltf::Limits four_megabytes{.decoded_bytes = 4 << 20};

/// The triangle, as that many instances that take no room in the file.
FileBuilder crowd_file(std::int64_t count) {
    FileBuilder file = triangle_file();
    file.set("/accessors/1", R"({"componentType": 5126, "type": "VEC3"})")
        .set("/accessors/1/count", count)
        .set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", 1);
    return file;
}

TEST(GltfLimits, EachLimitAdmitsItsOwnValueAndRefusesOneMore) {
    EXPECT_TRUE(chain_file(9).load({.limits = {.nodes = 9}}));
    EXPECT_TRUE(
        is_past(chain_file(10), {.nodes = 9}, "test.glb: nodes: 10 are past the limit of 9"));
    EXPECT_TRUE(crowd_file(9).load({.limits = {.parts = 9}}));
    EXPECT_TRUE(is_past(crowd_file(10), {.parts = 9},
                        "nodes[0]: takes the model past the limit of 9 parts"));
    EXPECT_TRUE(crowd_file(3).load({.limits = {.drawn_indices = 9}}));
    EXPECT_TRUE(is_past(crowd_file(3), {.drawn_indices = 8}, "8 drawn indices"));
    for (const std::string& picture : {png_picture(), jpeg_picture(), webp_picture()}) {
        EXPECT_TRUE(textured_file(picture).load({.limits = {.image_side = 16}}));
        EXPECT_TRUE(is_past(textured_file(picture), {.image_side = 15}, "images[0]: 16x16"));
    }
}

TEST(GltfLimits, NestingIsLimitedButBracketsInStringsDoNotCount) {
    const auto nested = [](std::size_t depth) {
        return load_bytes(R"({"asset": {"version": "2.0"}, "extras": )" +
                          std::string(depth - 1, '[') + R"("\\", "\"[[[[")" +
                          std::string(depth - 1, ']') + "}");
    };
    EXPECT_TRUE(nested(256));
    EXPECT_TRUE(fails(nested(257), ErrorCode::LimitExceeded, "256 levels"));
    EXPECT_TRUE(fails(nested(1'000'000), ErrorCode::LimitExceeded, "at byte 295"));
}

TEST(GltfLimits, TheDefaultsRefuseSmallFilesThatAskForGigabytes) {
    EXPECT_TRUE(is_past(crowd_file(16'000'000), {}, "parts"));
    EXPECT_TRUE(is_past(crowd_file(2'000'000'000), {}, "accessors[1]"));

    FileBuilder morphs = crowd_file(15'000'000);
    morphs.set("/nodes/0", R"({"mesh": 0})").set(first_attributes + "/POSITION", 1);
    for (int target = 0; target < 100; ++target) {
        morphs.set(first_primitive + "/targets/-/POSITION", 1);
    }
    EXPECT_TRUE(is_past(morphs, {}, "meshes[0].primitives[0]"));
}

TEST(GltfLimits, ASmallFileMayAskOnlyForWorkInProportionToItsSize) {
    const auto crowd_of_meshes = [](std::int64_t instances, std::int64_t vertices) {
        FileBuilder file = crowd_file(instances);
        file.set("/accessors/2", R"({"componentType": 5126, "type": "VEC3"})")
            .set("/accessors/2/count", vertices)
            .set(first_attributes + "/POSITION", 2);
        return file;
    };
    EXPECT_TRUE(crowd_of_meshes(300, 30'000).load());
    EXPECT_TRUE(is_past(crowd_of_meshes(3000, 3'000'000), {}, "9000000000 drawn indices"));
    EXPECT_TRUE(is_past(crowd_file(10'000), {}, "10000 parts"));

    FileBuilder morphs = crowd_of_meshes(300, 30'000);
    morphs.set(first_primitive + "/targets/0/POSITION", 2);
    EXPECT_TRUE(is_past(morphs, {}, "18000000 drawn indices"));
    EXPECT_TRUE(is_past(crowd_of_meshes(300, 30'000).set(first_primitive + "/mode", 0), {},
                        "drawn indices"));

    std::string picture = webp_picture();
    picture.replace(21, 4, raw<std::uint32_t>({16'383 | (16'383 << 14)}));
    EXPECT_TRUE(is_past(textured_file(picture), {}, "decoded bytes"));
}

TEST(GltfLimits, TheProportionCountsLinkedFilesAndCanBeLifted) {
    const FileBuilder file = crowd_file(10'000);
    EXPECT_TRUE(is_past(file, {}, "--allow-heavy-files"));
    EXPECT_TRUE(file.load({.limits = {.small_file_bytes = 0}}));
    ScratchFolder folder;
    folder.write("mesh.bin", file.binary() + std::string(3000, ' '));
    EXPECT_TRUE(gltf::load(folder.write("m.gltf", file.gltf("mesh.bin"))));
}

TEST(GltfLimits, FilesAndJsonCountAsDecodedBytes) {
    ScratchFolder folder;
    std::filesystem::resize_file(folder.write("big.bin", ""), 5 << 20);
    const auto path = folder.write("m.gltf", triangle_file().gltf("big.bin"));
    EXPECT_TRUE(fails(gltf::load(path, {.limits = four_megabytes}), ErrorCode::LimitExceeded,
                      "buffers[0].uri"));

    std::string empties = R"({"extras": [)";
    for (int value = 0; value < 100'000; ++value) {
        empties += "{},";
    }
    EXPECT_TRUE(fails(load_bytes(empties, {.limits = four_megabytes}), ErrorCode::LimitExceeded));
}

TEST(GltfLimits, OneAccessorInManyDifferentMeshesIsPaidForEachTime) {
    FileBuilder file = grid_file(50);
    const std::string primitive = R"({"attributes": {"POSITION": 0}, "indices": 3})";
    for (int copy = 1; copy <= 100; ++copy) {
        file.set("/meshes/0/primitives/-", primitive);
    }
    EXPECT_TRUE(file.load({.limits = four_megabytes}));
    for (int copy = 1; copy <= 100; ++copy) {
        file.set(fmt::format("/meshes/0/primitives/{}/attributes/TEXCOORD_{}", copy, copy), 2);
    }
    EXPECT_TRUE(is_past(file, four_megabytes, "meshes[0].primitives["));
}

TEST(GltfLimits, OneSamplerInManyChannelsIsPaidForEachTime) {
    FileBuilder file = triangle_file();
    file.animate(0, "scale", std::vector<float>(2000),
                 file.floats("VEC3", std::vector<float>(6000)));
    EXPECT_TRUE(file.load({.limits = four_megabytes}));
    for (int copy = 0; copy < 200; ++copy) {
        file.set("/animations/0/channels/-",
                 R"({"sampler": 0, "target": {"node": 0, "path": "scale"}})");
    }
    EXPECT_TRUE(is_past(file, four_megabytes, "animations[0].samplers[0]"));
}

TEST(GltfLimits, ManyMorphTargetsArePaidForOnEveryNodeAndInEveryClip) {
    const auto morphed = [](int nodes, int clips) {
        FileBuilder file = chain_file(nodes);
        for (int target = 0; target < 1000; ++target) {
            file.set(first_primitive + "/targets/-/POSITION", 0);
        }
        const int weights = file.floats("SCALAR", std::vector<float>(1000));
        for (int clip = 0; clip < clips; ++clip) {
            file.animate(0, "weights", {0}, weights);
        }
        return file;
    };
    EXPECT_TRUE(morphed(1, 1).load({.limits = four_megabytes}));
    EXPECT_TRUE(is_past(morphed(100, 1), four_megabytes, "nodes["));
    EXPECT_TRUE(is_past(morphed(1, 100), four_megabytes, "animations["));
}

TEST(GltfLimits, OneNameOnManyPartsIsPaidForEachTime) {
    FileBuilder file = crowd_file(1000);
    EXPECT_TRUE(file.load({.limits = four_megabytes}));
    EXPECT_TRUE(is_past(file.set_text("/meshes/0/name", std::string(10'000, 'n')), four_megabytes,
                        "nodes[0]"));
}

TEST(GltfLimits, AllIsPaidForBeforeAnythingIsDecoded) {
    // The header claims 4096 by 4096 pixels, which decoding would find to be untrue.
    std::string picture = webp_picture();
    picture.replace(21, 4, raw<std::uint32_t>({4095 | (4095 << 14)}));
    FileBuilder file = textured_file(picture);
    file.set("/images/1/bufferView", file.view(picture))
        .set("/textures/1/source", 1)
        .set("/materials/0/emissiveTexture/index", 1);
    file.set(first_primitive + "/indices", file.accessor<std::uint8_t>("SCALAR", {0, 1, 99}));
    EXPECT_TRUE(is_past(file, {.decoded_bytes = 100 << 20}, "images[1]"));
}

TEST(GltfLimits, AHeaderThatPromisesMoreThanItsBytesCanHoldIsRefusedUnread) {
    std::string picture = jpeg_picture();
    picture.replace(picture.find("\xff\xc0") + 5, 4, "\x3f\xff\x3f\xff");
    EXPECT_TRUE(
        fails(textured_file(picture).load(), ErrorCode::MalformedFile, "cannot hold 16383x16383"));

    FileBuilder file = draco_file();
    std::string stream = file.binary();
    stream.replace(13, 1, "\xff\xff\xff\x7f");
    file.set(first_primitive + "/extensions/KHR_draco_mesh_compression/bufferView",
             file.view(stream));
    EXPECT_TRUE(fails(file.load(), ErrorCode::MalformedFile, "claims 268435455 faces"));
}

} // namespace
} // namespace stillframe::test
