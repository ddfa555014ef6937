#include "gltf/samples.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <array>
#include <bit>

namespace stillframe::test {
namespace {

FileBuilder one_node_file() {
    FileBuilder file;
    file.set("/scenes", R"([{"nodes": [0]}])").set("/nodes", R"([{"mesh": 0}])");
    return file;
}

std::string draco_grid(int side, bool edgebreaker) {
    draco::TriangleSoupMeshBuilder soup;
    soup.Start(2 * side * side);
    const int positions =
        soup.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const int normals = soup.AddAttribute(draco::GeometryAttribute::NORMAL, 3, draco::DT_FLOAT32);
    const int uvs = soup.AddAttribute(draco::GeometryAttribute::TEX_COORD, 2, draco::DT_FLOAT32);
    const glm::vec3 up(0, 0, 1);
    for (int face = 0; face < 2 * side * side; ++face) {
        const int row = face / 2 / side;
        const glm::vec3 a(face / 2 % side, row, 0);
        const glm::vec3 b = a + glm::vec3(1, face % 2, 0);
        const glm::vec3 c = a + glm::vec3(1 - face % 2, 1, 0);
        soup.SetAttributeValuesForFace(positions, draco::FaceIndex(face), &a, &b, &c);
        soup.SetAttributeValuesForFace(normals, draco::FaceIndex(face), &up, &up, &up);
        soup.SetAttributeValuesForFace(uvs, draco::FaceIndex(face), &a, &b, &c);
    }
    draco::Encoder encoder;
    encoder.SetEncodingMethod(edgebreaker ? draco::MESH_EDGEBREAKER_ENCODING
                                          : draco::MESH_SEQUENTIAL_ENCODING);
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
    encoder.SetAttributeQuantization(draco::GeometryAttribute::NORMAL, 10);
    encoder.SetAttributeQuantization(draco::GeometryAttribute::TEX_COORD, 12);
    draco::EncoderBuffer buffer;
    encoder.EncodeMeshToBuffer(*soup.Finalize(), &buffer);
    return {buffer.data(), buffer.size()};
}

} // namespace

FileBuilder triangle_file() {
    FileBuilder file = one_node_file();
    file.set(first_attributes + "/POSITION", file.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}));
    return file;
}

FileBuilder textured_file() {
    FileBuilder file = triangle_file();
    file.set(first_attributes + "/TEXCOORD_0", file.floats("VEC2", {0, 1, 1, 1, 0, 0}))
        .set(first_primitive + "/material", 0)
        .set("/materials/0/pbrMetallicRoughness/baseColorTexture/index", 0)
        .set("/textures/0/source", 0);
    return file;
}

FileBuilder textured_file(std::string_view image) {
    FileBuilder file = textured_file();
    file.set("/images/0/bufferView", file.view(image));
    return file;
}

FileBuilder character_file() {
    FileBuilder file = triangle_file();
    using Small = std::vector<std::uint8_t>;
    file.set("/scenes/0/nodes", "[0, 1, 2]")
        .set("/nodes", R"([{"mesh": 0, "skin": 0, "translation": [500, 0, 0]},
                           {"name": "hip"}, {"name": "hand", "translation": [10, 0, 0]}])")
        .set("/skins/0/joints", "[1, 2]");
    file.set(first_attributes + "/JOINTS_0", file.accessor("VEC4", Small(12, 0)));
    file.set(first_attributes + "/WEIGHTS_0",
             file.floats("VEC4", {1, 0, 0, 0, 0.5F, 0, 0, 0, 1, 0, 0, 0}));
    file.set(first_attributes + "/JOINTS_1", file.accessor("VEC4", Small(12, 1)));
    file.set(first_attributes + "/WEIGHTS_1",
             file.floats("VEC4", {0, 0, 0, 0, 0, 0, 0.5F, 0, 0, 0, 0, 0}));
    file.set(first_primitive + "/targets/0/POSITION",
             file.floats("VEC3", {0, 0, 0, 0, 0, 0, 0, 0, 1}));
    file.set(
        "/skins/0/inverseBindMatrices",
        file.accessor("MAT4", std::vector<float>{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
                                                 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}));
    file.animate(1, "scale", {0, 1}, file.floats("VEC3", {1, 1, 1, 2, 2, 2}));
    file.animate(0, "weights", {0, 1}, file.floats("SCALAR", {0, 0, 0, 0, 3, 0}), "CUBICSPLINE");
    return file;
}

FileBuilder meshopt_file() {
    FileBuilder file = one_node_file();
    file.set("/extensionsRequired", R"(["EXT_meshopt_compression", "KHR_mesh_quantization"])")
        .set("/nodes/0/scale", "[0.01, 0.01, 0.01]");

    const int positions = file.accessor<std::uint16_t>(
        "VEC4", {0, 0, 0, 0, 100, 0, 0, 0, 100, 100, 0, 0, 0, 100, 0, 0});
    file.set("/accessors/0/type", R"("VEC3")").set("/bufferViews/0/byteStride", 8);
    file.compress_view(positions, 8);

    const int indices = file.accessor<std::uint16_t>("SCALAR", {0, 1, 2, 0, 2, 3});
    file.compress_view(indices, 2, "TRIANGLES");

    std::vector<std::int8_t> octahedral(16);
    const std::vector<glm::vec4> facing(4, glm::vec4(0.6F, 0.0F, 0.8F, 0.0F));
    meshopt_encodeFilterOct(octahedral.data(), 4, 4, 8, &facing[0].x);
    const int normals = file.accessor("VEC4", octahedral, true);
    file.set("/accessors/2/type", R"("VEC3")").set("/bufferViews/2/byteStride", 4);
    file.compress_view(normals, 4, "ATTRIBUTES", "OCTAHEDRAL");

    std::vector<std::int16_t> turns(8);
    constexpr std::array<float, 8> quaternions{0, 0, 0, 1, 0, 0, 0.70710678F, 0.70710678F};
    meshopt_encodeFilterQuat(turns.data(), 2, 8, 16, quaternions.data());
    const int rotations = file.accessor("VEC4", turns, true);
    file.compress_view(rotations, 8, "ATTRIBUTES", "QUATERNION");

    // The encoder's signature differs between releases. An exponent's byte stands above 24 bits of
    // mantissa, so the last is 2 times 2^2.
    const std::vector<float> steps{0, 0, 0, 0, 0, std::bit_cast<float>(0x02'000002U)};
    const int translations = file.accessor("VEC3", steps);
    file.compress_view(translations, 12, "ATTRIBUTES", "EXPONENTIAL");

    file.animate(0, "rotation", {0, 1}, rotations);
    file.animate(0, "translation", {0, 1}, translations);
    file.set(first_attributes + "/POSITION", positions)
        .set(first_attributes + "/NORMAL", normals)
        .set(first_primitive + "/indices", indices);
    return file;
}

FileBuilder draco_file(int side, bool edgebreaker) {
    FileBuilder file = one_node_file();
    const std::string extension = first_primitive + "/extensions/KHR_draco_mesh_compression";
    const std::string_view streams = R"({"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2})";
    file.set("/extensionsRequired", R"(["KHR_draco_mesh_compression"])")
        .set(extension + "/bufferView", file.view(draco_grid(side, edgebreaker)))
        .set(extension + "/attributes", streams)
        .set(first_attributes, streams)
        .set(first_primitive + "/indices", 3)
        .set("/accessors", fmt::format(R"([{{"type": "VEC3", "componentType": 5126, "count": {0}}},
                            {{"type": "VEC3", "componentType": 5126, "count": {0}}},
                            {{"type": "VEC2", "componentType": 5126, "count": {0}}},
                            {{"type": "SCALAR", "componentType": 5123, "count": {1}}}])",
                                       (side + 1) * (side + 1), 6 * side * side));
    return file;
}

FileBuilder sparse_instanced_file() {
    FileBuilder file = triangle_file();
    const std::string instancing = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes";
    file.set("/accessors/0/sparse", R"({"count": 1, "indices": {"componentType": 5121}})");
    file.set("/accessors/0/sparse/indices/bufferView", file.view("\x02"));
    file.set("/accessors/0/sparse/values/bufferView", file.view(raw<float>({0, 5, 0})));
    file.set(instancing + "/TRANSLATION", file.floats("VEC3", {0, 0, 0, 10, 0, 0}));
    file.set(instancing + "/SCALE", file.floats("VEC3", {1, 1, 1, 2, 2, 2}));
    file.set(instancing + "/ROTATION",
             file.accessor<std::int8_t>("VEC4", {0, 0, 0, 127, 0, 0, 0, 127}, true));
    return file;
}

FileBuilder studio_file() {
    FileBuilder file = triangle_file();
    file.set("/extensions/KHR_lights_punctual/lights", R"([
            {"type": "directional", "name": "sun", "color": [1, 0.5, 0.25], "intensity": 2},
            {"type": "point", "range": 7},
            {"type": "spot", "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}}])")
        .set("/cameras", R"([
            {"name": "wide", "type": "perspective", "perspective": {"yfov": 1.5, "znear": 0.25}},
            {"type": "orthographic",
             "orthographic": {"xmag": 4, "ymag": 3, "znear": 1, "zfar": 9}}])")
        .set("/nodes", R"([
            {"mesh": 0, "children": [1, 2, 3], "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 0,1,0,1]},
            {"name": "plan", "camera": 1, "extensions": {"KHR_lights_punctual": {"light": 0}}},
            {"camera": 0, "translation": [0, 0, 3],
             "extensions": {"KHR_lights_punctual": {"light": 1}}},
            {"rotation": [0, 1, 0, 0], "extensions": {"KHR_lights_punctual": {"light": 2}}}])");
    file.animate(3, "translation", {0, 1}, file.floats("VEC3", {0, 0, 0, 1, 0, 0}), "STEP");
    return file;
}

FileBuilder grid_file(std::uint32_t side) {
    std::vector<float> positions;
    std::vector<float> normals;
    std::vector<float> uvs;
    std::vector<std::uint32_t> indices;
    const std::uint32_t row = side + 1;
    for (std::uint32_t vertex = 0; vertex < row * row; ++vertex) {
        const glm::uvec2 cell(vertex % row, vertex / row);
        const glm::vec2 at(cell);
        positions.insert(positions.end(), {at.x, at.y, 0});
        normals.insert(normals.end(), {0, 0, 1});
        uvs.insert(uvs.end(), {at.x, at.y});
        if (cell.x < side && cell.y < side) {
            indices.insert(indices.end(), {vertex, vertex + 1, vertex + row, vertex + 1,
                                           vertex + row + 1, vertex + row});
        }
    }
    FileBuilder file = one_node_file();
    file.set(first_attributes + "/POSITION", file.accessor("VEC3", positions));
    file.set(first_attributes + "/NORMAL", file.accessor("VEC3", normals));
    file.set(first_attributes + "/TEXCOORD_0", file.accessor("VEC2", uvs));
    file.set(first_primitive + "/indices", file.accessor("SCALAR", indices));
    return file;
}

FileBuilder chain_file(int nodes) {
    std::string list = "[";
    for (int node = 0; node < nodes; ++node) {
        list += fmt::format(R"({{"mesh": 0, "translation": [1, 0, 0]{})",
                            node + 1 < nodes ? fmt::format(R"(, "children": [{}]}},)", node + 1)
                                             : "}]");
    }
    FileBuilder file = triangle_file();
    file.set("/nodes", list);
    return file;
}

std::map<std::string, std::string> sample_files() {
    FileBuilder dressed = textured_file(png_picture());
    dressed.set("/samplers", R"([{"minFilter": 9985, "magFilter": 9728, "wrapS": 33071}])")
        .set("/textures/0/sampler", 0)
        .set("/extensionsUsed", R"(["KHR_materials_diffuse_transmission"])")
        .set("/materials/0/alphaMode", R"("MASK")")
        .set("/materials/0/emissiveFactor", "[1, 0, 0]")
        .set("/materials/0/normalTexture", R"({"index": 0, "scale": 2, "extensions":
             {"KHR_texture_transform": {"offset": [1, 2], "rotation": 1, "texCoord": 1}}})")
        .set(first_primitive + "/mode", 5)
        .set(first_attributes + "/NORMAL", 0);
    dressed.set(first_attributes + "/TANGENT", dressed.floats("VEC4", std::vector<float>(12, 1)));
    dressed.set(first_attributes + "/COLOR_0",
                dressed.accessor("VEC4", std::vector<std::uint8_t>(12, 9), true));
    FileBuilder pointed = studio_file();
    const int ramp = pointed.floats("SCALAR", {0.25F, 0.5F});
    pointed.set(first_primitive + "/material", 0)
        .set("/materials/0/extensions",
             R"({"KHR_materials_clearcoat": {}, "KHR_materials_volume": {},
             "KHR_materials_transmission": {"transmissionFactor": 1}})")
        .point_at("/materials/0/extensions/KHR_materials_volume/attenuationDistance", {0, 1}, ramp)
        .point_at("/extensions/KHR_lights_punctual/lights/2/spot/outerConeAngle", {0, 1}, ramp)
        .point_at("/cameras/1/orthographic/ymag", {0, 1}, ramp)
        .point_at("/nodes/0/extensions/KHR_node_visibility/visible", {0, 1},
                  pointed.accessor<std::uint8_t>("SCALAR", {1, 0}), "STEP");

    FileBuilder linked = textured_file();
    linked.set_text("/images/0/uri", data_uri(png_picture()));

    return {{"character.glb", character_file().glb()},
            {"draco-edgebreaker.glb", draco_file(3, true).glb()},
            {"draco-sequential.glb", draco_file(3, false).glb()},
            {"dressed.glb", dressed.glb()},
            {"embedded.gltf", linked.gltf()},
            {"grid.glb", grid_file(2).glb()},
            {"instanced.glb", sparse_instanced_file().glb()},
            {"jpeg.glb", textured_file(jpeg_picture()).glb()},
            {"meshopt.glb", meshopt_file().glb()},
            {"studio.glb", studio_file().glb()},
            {"pointed.glb", pointed.glb()},
            {"webp.glb", textured_file(webp_picture()).glb()}};
}

} // namespace stillframe::test
