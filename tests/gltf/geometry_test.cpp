#include "gltf/loaded.hpp"

#include <limits>

namespace stillframe::test {
namespace {

using Indices = std::vector<std::uint32_t>;

MeshDesc five_vertices_as(int mode) {
    FileBuilder file = triangle_file();
    file.set(first_attributes + "/POSITION", file.floats("VEC3", std::vector<float>(15, 1.0F)))
        .set(first_primitive + "/mode", mode);
    return mesh_of(file);
}

TEST(GltfGeometry, EveryModeBecomesAListWithItsWindingKept) {
    EXPECT_EQ(five_vertices_as(0).indices, (Indices{0, 1, 2, 3, 4}));
    EXPECT_EQ(five_vertices_as(1).indices, (Indices{0, 1, 2, 3}));
    EXPECT_EQ(five_vertices_as(2).indices, (Indices{0, 1, 1, 2, 2, 3, 3, 4, 4, 0}));
    EXPECT_EQ(five_vertices_as(3).indices, (Indices{0, 1, 1, 2, 2, 3, 3, 4}));
    EXPECT_EQ(five_vertices_as(4).indices, (Indices{0, 1, 2}));
    EXPECT_EQ(five_vertices_as(5).indices, (Indices{0, 1, 2, 1, 3, 2, 2, 3, 4}));
    EXPECT_EQ(five_vertices_as(6).indices, (Indices{1, 2, 0, 2, 3, 0, 3, 4, 0}));
    EXPECT_EQ(five_vertices_as(0).topology, Topology::Points);
    EXPECT_EQ(five_vertices_as(3).topology, Topology::Lines);
    EXPECT_EQ(five_vertices_as(6).topology, Topology::Triangles);
}

template <class T>
glm::vec2 extremes_as_uv(bool normalized) {
    FileBuilder file = triangle_file();
    const std::vector<T> values{
        std::numeric_limits<T>::min(), std::numeric_limits<T>::max(), 0, 0, 0, 0};
    file.set(first_attributes + "/TEXCOORD_0", file.accessor("VEC2", values, normalized));
    return mesh_of(file).uv_sets.at(0).at(0);
}

TEST(GltfGeometry, EveryComponentTypeReadsPlainOrNormalised) {
    EXPECT_EQ(extremes_as_uv<std::int8_t>(true), glm::vec2(-1, 1));
    EXPECT_EQ(extremes_as_uv<std::uint8_t>(true), glm::vec2(0, 1));
    EXPECT_EQ(extremes_as_uv<std::int16_t>(true), glm::vec2(-1, 1));
    EXPECT_EQ(extremes_as_uv<std::uint16_t>(true), glm::vec2(0, 1));
    EXPECT_EQ(extremes_as_uv<std::int8_t>(false), glm::vec2(-128, 127));
    EXPECT_EQ(extremes_as_uv<std::uint16_t>(false), glm::vec2(0, 65535));
}

TEST(GltfGeometry, InterleavedAttributesNeedNoAlignmentOrFinalPadding) {
    FileBuilder file = triangle_file();
    const std::string bytes = "?" + raw<float>({1, 2, 3}) + "abc.." + raw<float>({4, 5, 6}) +
                              "def.." + raw<float>({7, 8, 9}) + std::string("\xff\0\x33", 3);
    file.view(bytes);
    file.set("/bufferViews/1/byteStride", 17)
        .set("/accessors", R"([
            {"bufferView": 1, "byteOffset": 1, "componentType": 5126, "type": "VEC3", "count": 3},
            {"bufferView": 1, "byteOffset": 13, "componentType": 5121, "type": "VEC3", "count": 3}
        ])")
        .set(first_attributes + "/COLOR_0", 1);
    const MeshDesc mesh = mesh_of(file);
    EXPECT_EQ(mesh.positions.at(2), glm::vec3(7, 8, 9));
    EXPECT_EQ(mesh.colors.at(2), glm::vec4(1, 0, 0.2F, 1));
}

TEST(GltfGeometry, SparseValuesReplaceTheStoredOnesOrZeros) {
    FileBuilder file = sparse_instanced_file();
    EXPECT_EQ(mesh_of(file).positions, (std::vector<glm::vec3>{{0, 0, 0}, {1, 0, 0}, {0, 5, 0}}));
    file.set("/accessors/0/bufferView", "null");
    EXPECT_EQ(mesh_of(file).positions, (std::vector<glm::vec3>{{0, 0, 0}, {0, 0, 0}, {0, 5, 0}}));
}

TEST(GltfGeometry, InstancesArePartsThatShareOneMeshAndStandWithinTheirNode) {
    FileBuilder file = sparse_instanced_file();
    file.set("/nodes/0/scale", "[3, 1, 1]");
    const ModelDesc model = model_of(file);
    ASSERT_EQ(model.parts.size(), 2U);
    EXPECT_EQ(model.parts[0].mesh, model.parts[1].mesh);
    EXPECT_EQ(model.parts[0].material.version(), model.parts[1].material.version());
    EXPECT_TRUE(spans(bounds_of(file), {0, 0, 0}, {36, 10, 0}));
}

TEST(GltfGeometry, APrimitiveKeepsOnlyTheVerticesThatItUses) {
    FileBuilder file = grid_file(20);
    file.set("/meshes/0/primitives/1/attributes", R"({"POSITION": 0, "TEXCOORD_0": 2})");
    file.set("/meshes/0/primitives/1/indices",
             file.accessor<std::uint16_t>("SCALAR", {440, 1, 22}));
    const MeshDesc small = model_of(file).parts.at(1).mesh->desc();
    EXPECT_EQ(small.positions, (std::vector<glm::vec3>{{1, 0, 0}, {1, 1, 0}, {20, 20, 0}}));
    EXPECT_EQ(small.uv_sets.at(0), (std::vector<glm::vec2>{{1, 0}, {1, 1}, {20, 20}}));
    EXPECT_EQ(small.indices, (Indices{2, 0, 1}));
}

TEST(GltfGeometry, PrimitivesOnTheSameAccessorsShareOneMesh) {
    FileBuilder file = triangle_file();
    file.set("/meshes/1/primitives/0/attributes/POSITION", 0)
        .set("/nodes/1/mesh", 1)
        .set("/scenes/0/nodes/-", 1);
    const ModelDesc model = model_of(file);
    EXPECT_EQ(model.parts.at(0).mesh, model.parts.at(1).mesh);
}

TEST(GltfGeometry, PrimitivesWithNothingToDrawAreSkipped) {
    FileBuilder file = triangle_file();
    file.set("/meshes/0/primitives/1/attributes", R"({"NORMAL": 0})");
    file.set("/meshes/0/primitives/2/attributes/POSITION", file.floats("VEC3", {}));
    file.set("/meshes/0/primitives/3/attributes/POSITION", file.floats("VEC3", {1, 2, 3}));
    EXPECT_EQ(model_of(file).parts.size(), 1U);
}

TEST(GltfGeometry, MissingNormalsStayMissingAndTakeTheTangentsWithThem) {
    FileBuilder file = triangle_file();
    file.set(first_attributes + "/TANGENT", file.floats("VEC4", std::vector<float>(12, 1.0F)));
    EXPECT_TRUE(mesh_of(file).normals.empty());
    EXPECT_TRUE(mesh_of(file).tangents.empty());
}

TEST(GltfGeometry, UvSetsKeepTheirNumbersAcrossAGap) {
    FileBuilder file = triangle_file();
    file.set(first_attributes + "/TEXCOORD_2", file.floats("VEC2", {1, 2, 3, 4, 5, 6}));
    EXPECT_EQ(mesh_of(file).uv_sets.at(2).at(1), glm::vec2(3, 4));
}

TEST(GltfGeometry, NormalsTangentsAndUvsThatAnExporterLeftAsZeroOrNanAreMended) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    FileBuilder file = triangle_file();
    file.set(first_attributes + "/NORMAL", file.floats("VEC3", {0, 0, 0, nan, 0, 0, 0, 3, 4}));
    file.set(first_attributes + "/TANGENT",
             file.floats("VEC4", {2, 0, 0, -1, nan, nan, nan, nan, 0, 0, 0, 0}));
    file.set(first_attributes + "/TEXCOORD_0", file.floats("VEC2", {nan, 1, 0, 0, 0, 0}));
    const MeshDesc mesh = mesh_of(file);
    EXPECT_TRUE(is_near(mesh.normals.at(0), {0, 0, 1}));
    EXPECT_TRUE(is_near(mesh.normals.at(1), {0, 0, 1}));
    EXPECT_TRUE(is_near(mesh.normals.at(2), {0, 0.6, 0.8}));
    EXPECT_EQ(mesh.tangents.at(0), glm::vec4(1, 0, 0, -1));
    EXPECT_EQ(glm::dot(glm::vec3(mesh.tangents.at(1)), mesh.normals[1]), 0.0F);
    EXPECT_EQ(mesh.uv_sets.at(0).at(0), glm::vec2(0, 1));
}

TEST(GltfGeometry, BothKindsOfDracoStreamDecode) {
    for (const bool edgebreaker : {true, false}) {
        const FileBuilder file = draco_file(4, edgebreaker);
        const MeshDesc mesh = mesh_of(file);
        EXPECT_EQ(mesh.indices.size(), 96U);
        EXPECT_TRUE(spans(bounds_of(file), {0, 0, 0}, {4, 4, 0}));
        for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
            EXPECT_TRUE(is_near(mesh.normals.at(i), {0, 0, 1}, 0.01));
            EXPECT_TRUE(is_near({mesh.uv_sets.at(0).at(i), 0}, mesh.positions[i], 0.01));
        }
    }
}

TEST(GltfGeometry, ADracoStreamOutranksAccessorsThatWereCountedBeforeCompression) {
    FileBuilder file = draco_file(4);
    file.set("/accessors/0/count", 96);
    EXPECT_EQ(mesh_of(file).positions.size(), 25U);
}

TEST(GltfGeometry, MeshoptStreamsDecodeWithoutTheirFallbackBuffer) {
    FileBuilder file = meshopt_file();
    EXPECT_EQ(mesh_of(file).indices.size(), 6U);
    EXPECT_TRUE(is_near(mesh_of(file).normals.at(3), {0.6, 0, 0.8}, 0.02));
    EXPECT_TRUE(spans(bounds_of(file), {0, 0, 0}, {1, 1, 0}));

    const int lines = file.accessor<std::uint32_t>("SCALAR", {3, 2, 1, 0});
    file.compress_view(lines, 4, "INDICES");
    file.set(first_primitive + "/indices", lines).set(first_primitive + "/mode", 1);
    EXPECT_EQ(mesh_of(file).indices, (Indices{3, 2, 1, 0}));
}

TEST(GltfGeometry, KhrMeshoptHasAColourFilterAndNamesAVersionThatItCannotDecode) {
    FileBuilder file = triangle_file();
    // Luma, orange and green in six bits, and alpha in five under a marking bit.
    const int colors =
        file.accessor<std::uint8_t>("VEC4", {21, 21, 235, 63, 42, 0, 21, 32, 0, 0, 0, 63}, true);
    file.set(first_attributes + "/COLOR_0", colors).compress_view(colors, 4, "ATTRIBUTES", "COLOR");
    std::string json = file.gltf("");
    for (std::size_t at = 0; (at = json.find("EXT_meshopt")) != std::string::npos;) {
        json.replace(at, 3, "KHR");
    }
    const MeshDesc mesh =
        ok(load_bytes(pack_glb(json, file.binary()))).model->desc().parts.at(0).mesh->desc();
    EXPECT_TRUE(is_near(mesh.colors.at(0), {1, 0, 1 / 3.0}));
    EXPECT_TRUE(is_near(mesh.colors.at(1), {1 / 3.0, 1, 1 / 3.0}));
    EXPECT_EQ(mesh.colors.at(0).a, 1.0F);
    EXPECT_EQ(mesh.colors.at(1).a, 0.0F);

    // A decoder that knows version 1 finds that this is not a stream of it.
    std::string newer = file.binary();
    newer[newer.find('\xa0')] = '\xa1';
    const auto refused = load_bytes(pack_glb(json, newer));
    EXPECT_TRUE(fails(refused, ErrorCode::Unsupported, "version 1") ||
                fails(refused, ErrorCode::MalformedFile, "damaged"));
}

} // namespace
} // namespace stillframe::test
