#include "gltf/loaded.hpp"

namespace stillframe::test {
namespace {

testing::AssertionResult is_the_triangle(const Result<gltf::Asset>& asset) {
    if (!asset) {
        return testing::AssertionFailure() << asset.error().message;
    }
    return spans(ok(posed_bounds(*asset->model)), {0, 0, 0}, {1, 1, 0});
}

std::string replaced(std::string text, std::string_view old, std::string_view fresh) {
    for (std::size_t at = text.find(old); at != std::string::npos;
         at = text.find(old, at + fresh.size())) {
        text.replace(at, old.size(), fresh);
    }
    return text;
}

TEST(GltfSavedFiles, AByteOrderMarkAndWindowsLineEndsChangeNothing) {
    const FileBuilder file = triangle_file();
    const std::string text = replaced(file.gltf(), "{", "{\r\n\t");
    EXPECT_TRUE(is_the_triangle(load_bytes("\xef\xbb\xbf\r\n" + text + "\r\n")));
    EXPECT_TRUE(
        is_the_triangle(load_bytes(pack_glb("\xef\xbb\xbf" + file.gltf(""), file.binary()))));
}

TEST(GltfSavedFiles, TheBytesDecideTheFormatAndNotTheName) {
    ScratchFolder folder;
    EXPECT_TRUE(is_the_triangle(gltf::load(folder.write("a.gltf", triangle_file().glb()))));
    EXPECT_TRUE(is_the_triangle(gltf::load(folder.write("B.GLB", triangle_file().gltf()))));
}

TEST(GltfSavedFiles, FilesAreFoundHoweverTheirNamesAreEscaped) {
    ScratchFolder folder;
    const FileBuilder file = triangle_file();
    for (const auto& [name, uri] : std::map<std::string, std::string>{
             {"é 1.bin", "%C3%A9%201.bin"},
             {"模型 2.BIN", "模型 2.BIN"},
             {"data/3.bin", ".\\data\\3.bin"},
             {"100%.bin", "100%.bin"},
             {"a%20b.bin", "a%20b.bin"},
             {"no #5+.bin", "no #5+.bin"},
             {"rig:body.bin", "rig:body.bin"},
         }) {
        folder.write("Mes modèles 100%/" + name, file.binary());
        EXPECT_TRUE(
            is_the_triangle(gltf::load(folder.write("Mes modèles 100%/m.gltf", file.gltf(uri)))));
    }
}

TEST(GltfSavedFiles, DataUrisMayBeWrappedUnpaddedOrEscaped) {
    FileBuilder file = triangle_file();
    file.view("x");
    const std::string uri = data_uri(file.binary());
    ASSERT_TRUE(uri.ends_with("=="));
    std::string escaped = "data:,";
    for (const char byte : file.binary()) {
        escaped += fmt::format("%{:02X}", static_cast<std::uint8_t>(byte));
    }
    for (const std::string& each : {replaced(uri, "=", ""), replaced(uri, "=", "%3D"),
                                    replaced(uri, "AAAA", "AA\r\nAA"), escaped}) {
        EXPECT_TRUE(is_the_triangle(load_bytes(file.gltf(each))));
    }
}

TEST(GltfSavedFiles, AGlbMayHaveNulPaddingUnknownChunksAndTrailingBytes) {
    const FileBuilder file = triangle_file();
    EXPECT_TRUE(
        is_the_triangle(load_bytes(pack_glb(file.gltf("") + std::string(3, '\0'), file.binary()))));
    EXPECT_TRUE(is_the_triangle(load_bytes(file.glb() + raw<int>({4}) + "XTRA....\n")));
}

TEST(GltfSavedFiles, AnExportersHarmlessHabitsAreTolerated) {
    FileBuilder file = triangle_file();
    file.set("/accessors/0/count", "3.0")
        .set("/bufferViews/0/byteStride", 0)
        .set("/buffers/0/byteLength", 38)
        .set("/animations", "[]")
        .set("/materials/0", R"({"name": 7, "extensions": [], "normalTexture": {},
                                 "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1]}})")
        .set(first_primitive + "/material", 0)
        .set(first_attributes + "/_BATCHID", 0)
        .set("/nodes/0", R"({"mesh": 0, "skin": null, "children": [], "rotation": [0, 0, 0, 0]})");
    EXPECT_TRUE(is_the_triangle(file.load()));
}

TEST(GltfSavedFiles, ANameInLatin1BecomesUtf8) {
    const std::string text = triangle_file().set_text("/nodes/0/name", "Caf?").gltf();
    const gltf::Asset asset = ok(load_bytes(replaced(text, "Caf?", "Caf\xe9")));
    EXPECT_EQ(asset.model->desc().parts.at(0).name, "Café");
}

TEST(GltfSavedFiles, WhatIsNotGltf2IsCalledWhatItIs) {
    EXPECT_TRUE(fails(load_bytes(""), ErrorCode::MalformedFile, "test.gltf: the file is empty"));
    EXPECT_TRUE(fails(load_bytes("\xff\xfe{"), ErrorCode::MalformedFile, "UTF-16"));
    EXPECT_TRUE(fails(load_bytes("solid cube"), ErrorCode::MalformedFile, "not a glTF or GLB"));
    EXPECT_TRUE(fails(load_bytes("{}"), ErrorCode::MalformedFile, "not glTF"));
    EXPECT_TRUE(fails(load_bytes("{\n,"), ErrorCode::MalformedFile, "line 2, column 1"));
    EXPECT_TRUE(
        fails(load_bytes(R"({"asset": {"version": "1.0"}})"), ErrorCode::Unsupported, "1.0"));
    EXPECT_TRUE(fails(load_bytes("glTF" + raw<int>({1, 12})), ErrorCode::Unsupported, "version 1"));
}

TEST(GltfSavedFiles, NamesStayWholeInTheModelButSendNoControlCodesInMessages) {
    const std::string name = "é\x1b[2J\n\xc2\x9b";
    const std::string shown = R"(é\x1b[2J\x0a\x9b)";
    FileBuilder file = triangle_file();
    file.set_text("/nodes/0/name", name).set_text("/extensionsUsed/0", name);
    const gltf::Asset asset = ok(file.load());
    EXPECT_EQ(asset.model->desc().parts.at(0).name, name);
    EXPECT_NE(asset.notes.at(0).find(shown), std::string::npos);
    EXPECT_TRUE(fails(load_bytes(file.gltf(name)), ErrorCode::Io, shown));
    EXPECT_TRUE(fails(gltf::load(name), ErrorCode::Io, shown));
    EXPECT_EQ(gltf::printable("\x9b\xe2\x80\xae\xe2\x80\xac\xc0\x80"),
              R"(\x9b\u202e\u202c\xc0\x80)");
}

} // namespace
} // namespace stillframe::test
