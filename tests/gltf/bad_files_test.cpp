#include "gltf/loaded.hpp"

#include <limits>

namespace stillframe::test {
namespace {

testing::AssertionResult is_malformed(const FileBuilder& file, std::string_view words) {
    return fails(file.load(), ErrorCode::MalformedFile, words);
}

TEST(GltfBadFiles, EverySampleIsRefusedAtEveryShorterLength) {
    for (const auto& [name, whole] : sample_files()) {
        ASSERT_TRUE(load_bytes(whole)) << name;
        for (std::size_t length = 0; length < whole.size(); ++length) {
            // A copy of just that size lets a sanitizer see any read past it.
            const std::vector<char> cut(whole.begin(), whole.begin() + length);
            ASSERT_TRUE(
                fails(load_bytes({cut.data(), length}), ErrorCode::MalformedFile, "test.gltf: "))
                << name << " at " << length;
        }
    }
}

TEST(GltfBadFiles, ABufferIsRefusedAtEveryShorterLength) {
    const FileBuilder file = character_file();
    for (std::size_t length = 0; length < file.binary().size(); ++length) {
        EXPECT_TRUE(fails(load_bytes(file.gltf(data_uri(file.binary().substr(0, length)))),
                          ErrorCode::MalformedFile, "buffers[0]"));
    }
}

TEST(GltfBadFiles, AnImageIsRefusedAtEveryLengthThatLosesPixels) {
    constexpr std::size_t trailer = 20;
    for (const std::string& picture : {png_picture(), jpeg_picture(), webp_picture()}) {
        FileBuilder file = textured_file(picture);
        for (std::size_t length = 4; length + trailer < picture.size(); ++length) {
            file.set("/bufferViews/2/byteLength", static_cast<std::int64_t>(length));
            ASSERT_TRUE(is_malformed(file, "images[0]: ")) << picture.substr(1, 3) << length;
        }
    }
    EXPECT_TRUE(fails(textured_file("GIF89a").load(), ErrorCode::Unsupported, "PNG, JPEG or WebP"));
}

TEST(GltfBadFiles, AJpegWithMoreHuffmanCodesThanATableHoldsIsRefused) {
    std::string picture = jpeg_picture();
    picture.replace(picture.find("\xff\xc4") + 5, 16, 16, '\xff');
    EXPECT_TRUE(is_malformed(textured_file(picture), "Huffman"));
}

TEST(GltfBadFiles, ANullBufferViewIsNotTakenForZeros) {
    EXPECT_TRUE(is_malformed(triangle_file().set("/accessors/0/bufferView", "null"),
                             "accessors[0].bufferView: is null"));
}

TEST(GltfBadFiles, KeysThatRunBackwardsNameTheirAnimation) {
    FileBuilder file = triangle_file();
    file.animate(0, "scale", {1, 0}, file.floats("VEC3", {1, 1, 1, 2, 2, 2}));
    EXPECT_TRUE(is_malformed(file, "animations[0]: "));
}

TEST(GltfBadFiles, CompressedStreamsAreRefusedAtEveryShorterLength) {
    const auto refuses_each = [](FileBuilder file, const std::string& range, std::size_t size) {
        for (std::size_t length = 0; length < size; ++length) {
            file.set(range + "/byteLength", static_cast<std::int64_t>(length));
            ASSERT_TRUE(is_malformed(file, "_compression: ")) << length;
        }
    };
    refuses_each(draco_file(), "/bufferViews/0", draco_file().binary().size());
    refuses_each(meshopt_file(), "/bufferViews/0/extensions/EXT_meshopt_compression", 40);
    refuses_each(meshopt_file(), "/bufferViews/1/extensions/EXT_meshopt_compression", 18);
}

/// "/nodes/0/mesh" as messages spell it: "nodes[0].mesh".
std::string spelled(std::string_view pointer) {
    std::string place;
    for (std::size_t at = 0; at < pointer.size();) {
        const std::size_t next = std::min(pointer.find('/', at + 1), pointer.size());
        const std::string step(pointer.substr(at + 1, next - at - 1));
        place += step[0] <= '9' ? fmt::format("[{}]", step) : fmt::format(".{}", step);
        at = next;
    }
    return place.substr(1);
}

TEST(GltfBadFiles, EveryKindOfBadIndexIsNamedByItsPlace) {
    const auto textured = [] { return textured_file(png_picture()); };
    const std::vector<std::pair<FileBuilder (*)(), std::vector<std::string>>> references{
        {character_file,
         {"/scene", "/scenes/0/nodes/1", "/nodes/0/mesh", "/nodes/0/skin", "/nodes/1/children/0",
          "/skins/0/joints/1", "/skins/0/inverseBindMatrices", first_attributes + "/POSITION",
          first_attributes + "/WEIGHTS_1", first_primitive + "/indices",
          first_primitive + "/material", first_primitive + "/targets/0/POSITION",
          "/accessors/0/bufferView", "/bufferViews/0/buffer", "/animations/0/channels/0/sampler",
          "/animations/0/channels/0/target/node", "/animations/1/samplers/0/input",
          "/animations/1/samplers/0/output"}},
        {textured,
         {"/materials/0/normalTexture/index", "/textures/0/source", "/textures/0/sampler",
          "/images/0/bufferView"}},
        {studio_file, {"/nodes/1/camera", "/nodes/1/extensions/KHR_lights_punctual/light"}},
        {sparse_instanced_file,
         {"/accessors/0/sparse/indices/bufferView", "/accessors/0/sparse/values/bufferView",
          "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE"}},
    };
    for (const auto& [make, places] : references) {
        for (const std::string& place : places) {
            for (const char* index : {"99", "-1", "4294967296", "0.5", R"("0")"}) {
                EXPECT_TRUE(
                    is_malformed(make().set(place, index), "test.glb: " + spelled(place) + ": "))
                    << place << " = " << index;
            }
        }
    }
}

TEST(GltfBadFiles, IndicesInsideBuffersAreCheckedToo) {
    FileBuilder file = triangle_file();
    file.set(first_primitive + "/indices", file.accessor<std::uint8_t>("SCALAR", {0, 1, 3}));
    EXPECT_TRUE(is_malformed(file, "primitives[0].indices: index 3, at element 2"));
    EXPECT_TRUE(is_malformed(
        sparse_instanced_file().set("/accessors/0/count", 2).set(first_primitive + "/mode", 0),
        "accessors[0].sparse.indices: index 2"));
    EXPECT_TRUE(
        is_malformed(character_file().set("/skins/0/joints", "[1]"),
                     "nodes[0].skin: has 1 joints, but meshes[0].primitives[0] uses joint 1"));
}

TEST(GltfBadFiles, ARangePastItsBytesIsRefusedWithoutOverflow) {
    for (const char* place :
         {"/accessors/0/count", "/accessors/0/byteOffset", "/bufferViews/0/byteStride",
          "/bufferViews/0/byteOffset", "/bufferViews/0/byteLength", "/buffers/0/byteLength"}) {
        for (const char* number :
             {"40", "4294967295", "9007199254740991", "18446744073709551615"}) {
            EXPECT_FALSE(triangle_file().set(place, number).load()) << place << " = " << number;
        }
    }
}

TEST(GltfBadFiles, ArraysThatAreTooShortForTheirUseAreRefused) {
    EXPECT_TRUE(is_malformed(character_file().set("/accessors/2/count", 2), "2 elements for 3"));
    EXPECT_TRUE(is_malformed(character_file().set("/accessors/5/count", 2), "2 elements for 3"));
    EXPECT_TRUE(is_malformed(character_file().set("/accessors/6/count", 1), "1 matrices for 2"));
    EXPECT_TRUE(is_malformed(character_file().set("/accessors/7/count", 1), "samplers[0].output"));
    EXPECT_TRUE(is_malformed(triangle_file().set_text("/accessors/0/type", "VEC2"), "is a VEC2"));
    EXPECT_TRUE(is_malformed(triangle_file().set("/nodes/0/scale", "[1, 2]"), "nodes[0].scale"));
    EXPECT_TRUE(is_malformed(sparse_instanced_file().set("/accessors/2/count", 1), "2 instances"));
}

TEST(GltfBadFiles, NodesMustFormTreesWhetherOrNotTheSceneShowsThem) {
    const auto with_nodes = [](std::string_view nodes, std::string_view words) {
        return is_malformed(triangle_file().set("/nodes", nodes), words);
    };
    EXPECT_TRUE(with_nodes(R"([{"children": [0]}])", "nodes[0]: is its own ancestor"));
    EXPECT_TRUE(with_nodes(R"([{}, {}, {"children": [3, 1]}, {"children": [2]}])",
                           "nodes[2]: is its own ancestor"));
    EXPECT_TRUE(with_nodes(R"([{"children": [1]}, {"children": [2]}, {"children": [1]}])",
                           "nodes[2].children[0]: nodes[1] is already a child of nodes[0]"));
    EXPECT_TRUE(is_malformed(chain_file(20'000).set("/nodes/19999/children", "[0]"), "cycle"));
}

TEST(GltfBadFiles, NumbersThatAreNotFiniteAreRefusedWhereTheyWouldPlaceSomething) {
    FileBuilder file = triangle_file();
    const std::vector<float> infinite(9, std::numeric_limits<float>::infinity());
    file.set(first_attributes + "/POSITION", file.floats("VEC3", infinite));
    EXPECT_TRUE(fails(file.load(), ErrorCode::NotFinite, "meshes[0].primitives[0]"));
    EXPECT_TRUE(fails(chain_file(2)
                          .set("/nodes/0/scale", "[1e30, 1, 1]")
                          .set("/nodes/1/scale", "[1e30, 1, 1]")
                          .load(),
                      ErrorCode::NotFinite, "nodes[1]"));
}

TEST(GltfBadFiles, AnyOneDamagedByteGivesAnErrorOrAModelThatCanBePosed) {
    std::minstd_rand random(1);
    for (const auto& [name, whole] : sample_files()) {
        for (std::size_t at = 0; at < whole.size(); ++at) {
            std::string damaged = whole;
            damaged[at] = static_cast<char>(damaged[at] ^ (1 << (random() % 8)));
            const auto asset = load_bytes(damaged, {.limits = {.decoded_bytes = 4 << 20}});
            ASSERT_TRUE(asset ? posed_bounds(*asset->model).has_value()
                              : asset.error().message.starts_with("test.gltf: "))
                << name << " at " << at;
        }
    }
}

TEST(GltfBadFiles, MeshoptParametersThatItsDecoderWouldAssertOnAreRefused) {
    for (const auto& [view, key, value] :
         std::vector<std::tuple<int, std::string, std::string>>{{0, "byteStride", "6"},
                                                                {0, "byteStride", "0"},
                                                                {0, "byteStride", "260"},
                                                                {1, "byteStride", "3"},
                                                                {1, "count", "7"},
                                                                {2, "byteStride", "12"},
                                                                {3, "byteStride", "4"},
                                                                {0, "count", "1e9"},
                                                                {0, "mode", R"("OTHER")"}}) {
        const std::string place =
            fmt::format("/bufferViews/{}/extensions/EXT_meshopt_compression/{}", view, key);
        EXPECT_TRUE(is_malformed(meshopt_file().set(place, value), "EXT_meshopt_compression: "))
            << place;
    }
}

} // namespace
} // namespace stillframe::test
