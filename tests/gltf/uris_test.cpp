#include "gltf/loaded.hpp"

namespace stillframe::test {
namespace {

class GltfUris : public testing::Test {
protected:
    Result<gltf::Asset> load_with_buffer_at(std::string_view uri, bool allow_outside = false) {
        return gltf::load(folder.write("model/m.gltf", file.gltf(uri)),
                          {.allow_outside_files = allow_outside});
    }

    /// Records what the resolver is asked for, and gives the buffer whatever that is.
    Result<gltf::Asset> resolve_with_buffer_at(std::string_view uri, bool allow_outside = false) {
        const gltf::Resolver resolver = [&](const std::string& path) {
            asked.push_back(path);
            const auto bytes = bytes_of(file.binary());
            return std::vector(bytes.begin(), bytes.end());
        };
        return gltf::load_from_memory(bytes_of(file.gltf(uri)), "m.gltf", resolver,
                                      {.allow_outside_files = allow_outside});
    }

    static testing::AssertionResult needs_the_option(const Result<gltf::Asset>& result) {
        return fails(result, ErrorCode::Unsupported, "--allow-outside-files");
    }

    ScratchFolder folder;
    FileBuilder file = triangle_file();
    std::vector<std::string> asked;
};

TEST_F(GltfUris, AnyFileWithinTheFolderIsFollowed) {
    folder.write("model/deep/mesh.data", file.binary());
    EXPECT_TRUE(load_with_buffer_at("deep/mesh.data"));
    EXPECT_TRUE(load_with_buffer_at("../model/deep/mesh.data"));
}

TEST_F(GltfUris, FilesThatNothingNeedsAreListedToo) {
    folder.write("model/mesh.bin", file.binary());
    file.set_text("/images/0/uri", "skins\\a%20b.png")
        .set_text("/images/1/uri", data_uri("embedded"))
        .set_text("/images/2/uri", "./mesh.bin");
    EXPECT_EQ(ok(load_with_buffer_at("mesh.bin")).info.linked_files,
              (std::vector<std::filesystem::path>{"mesh.bin", "skins/a b.png", "skins/a%20b.png"}));
}

TEST_F(GltfUris, ImagesAndBinFilesAreFollowedOutOfTheFolder) {
    FileBuilder textured = textured_file();
    textured.set_text("/images/0/uri", "../textures/Wall.PNG");
    folder.write("textures/Wall.PNG", png_picture());
    folder.write("mesh.Bin", textured.binary());
    const auto asset = ok(gltf::load(folder.write("model/m.gltf", textured.gltf("../mesh.Bin"))));
    EXPECT_EQ(asset.model->desc().parts.at(0).material.textures().size(), 1U);
}

TEST_F(GltfUris, OtherFilesOutsideNeedTheOptionHoweverTheyAreSpelled) {
    folder.write("notes.txt", file.binary());
    for (const char* uri : {"../notes.txt", "%2e%2e%2fnotes.txt", "..\\notes.txt",
                            "a/../../notes.txt", "../x.bin/../notes.txt"}) {
        EXPECT_TRUE(needs_the_option(load_with_buffer_at(uri))) << uri;
        EXPECT_TRUE(needs_the_option(resolve_with_buffer_at(uri))) << uri;
        EXPECT_TRUE(load_with_buffer_at(uri, true)) << uri;
    }
    EXPECT_TRUE(asked.empty());
    EXPECT_TRUE(fails(load_with_buffer_at("../notes.txt%00.bin"), ErrorCode::MalformedFile));
}

TEST_F(GltfUris, AFolderWhoseNameStartsLikeTheModelsIsStillOutside) {
    folder.write("model2/notes.txt", file.binary());
    EXPECT_TRUE(needs_the_option(load_with_buffer_at("../model2/notes.txt")));
}

TEST_F(GltfUris, ALinkCountsAsWhereItLeads) {
    const auto notes = folder.write("notes.txt", file.binary());
    std::filesystem::create_directories(folder.path() / "model");
    std::filesystem::create_symlink(notes, folder.path() / "model/link.bin");
    std::filesystem::create_directory_symlink(folder.path(), folder.path() / "model/up");
    EXPECT_TRUE(needs_the_option(load_with_buffer_at("link.bin")));
    EXPECT_TRUE(needs_the_option(load_with_buffer_at("up/notes.txt")));
    EXPECT_TRUE(load_with_buffer_at("link.bin", true));
}

TEST_F(GltfUris, AnAbsolutePathNeedsTheOptionEvenForABinFile) {
    const std::string path = folder.write("mesh.bin", file.binary()).string();
    for (const std::string& uri : {path, "file://" + path, "%2F" + path.substr(1)}) {
        EXPECT_TRUE(needs_the_option(load_with_buffer_at(uri))) << uri;
        EXPECT_TRUE(load_with_buffer_at(uri, true)) << uri;
    }
    EXPECT_TRUE(needs_the_option(resolve_with_buffer_at("C:\\models\\mesh.bin")));
}

TEST_F(GltfUris, NoUriWithAHostIsFollowedOrHandedToTheResolver) {
    for (const char* uri : {"https://host.invalid/a.bin", "//host.invalid/a.bin",
                            "\\\\host.invalid\\a.bin", "file://host.invalid/a.bin",
                            "file:////host.invalid/a.bin", "ftp%3A%2F%2Fhost.invalid/a.bin"}) {
        EXPECT_TRUE(fails(resolve_with_buffer_at(uri, true), ErrorCode::Unsupported, "network"))
            << uri;
    }
    EXPECT_TRUE(asked.empty());
}

TEST_F(GltfUris, TheResolverIsAskedOnceForEachPlainPath) {
    file.set("/buffers/1", R"({"uri": "my data/a.bin", "byteLength": 36})");
    file.set(first_attributes + "/NORMAL", file.floats("VEC3", std::vector<float>(9, 1.0F)))
        .set("/bufferViews/1/buffer", 1);
    EXPECT_TRUE(resolve_with_buffer_at("./my%20data/b/../a.bin"));
    EXPECT_EQ(asked, std::vector<std::string>{"my data/a.bin"});
}

TEST_F(GltfUris, WhatIsMissingIsNamed) {
    EXPECT_TRUE(fails(load_with_buffer_at("lost%20mesh.bin"), ErrorCode::Io,
                      R"(m.gltf: buffers[0].uri: cannot read "lost mesh.bin")"));
    EXPECT_TRUE(fails(textured_file().set_text("/images/0/uri", "wall.png").load(), ErrorCode::Io,
                      R"(images[0].uri: cannot read "wall.png")"));
    EXPECT_TRUE(fails(gltf::load(folder.path() / "absent.glb"), ErrorCode::Io, "absent.glb"));
}

TEST_F(GltfUris, AFolderIsNotAFile) {
    folder.write("model/mesh.bin/inside", "");
    EXPECT_TRUE(fails(load_with_buffer_at("mesh.bin"), ErrorCode::Io, "mesh.bin"));
    EXPECT_TRUE(fails(gltf::load(folder.path()), ErrorCode::Io));
}

} // namespace
} // namespace stillframe::test
