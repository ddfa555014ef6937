#include "gltf/loaded.hpp"

namespace stillframe::test {
namespace {

class GltfUris : public testing::Test {
protected:
    Result<gltf::Asset> load_with_buffer_at(std::string_view uri,
                                            const gltf::Options& options = {}) {
        return gltf::load(folder.write("model/m.gltf", file.gltf(uri)), options);
    }

    /// Records what the resolver is asked for, and gives the buffer whatever that is.
    Result<gltf::Asset> resolve_with_buffer_at(std::string_view uri,
                                               const gltf::Options& options = {}) {
        const gltf::Resolver resolver = [&](const std::string& path) {
            asked.push_back(path);
            const auto bytes = bytes_of(file.binary());
            return std::vector(bytes.begin(), bytes.end());
        };
        return gltf::load_from_memory(bytes_of(file.gltf(uri)), "m.gltf", resolver, options);
    }

    static testing::AssertionResult needs_root(const Result<gltf::Asset>& result,
                                               const std::filesystem::path& root) {
        return fails(result, ErrorCode::Unsupported, "--root " + root.string() + " (");
    }

    ScratchFolder folder;
    std::filesystem::path top = std::filesystem::canonical(folder.path());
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

TEST_F(GltfUris, TheWholeMachineIsNeverOfferedAsARoot) {
    EXPECT_TRUE(fails(load_with_buffer_at("/an-artists-home/mesh.bin"), ErrorCode::Unsupported,
                      "put the file beside the model"));
}

TEST_F(GltfUris, AFileOutsideNeedsARootHoweverItIsSpelled) {
    const std::string path = folder.write("mesh.bin", file.binary()).string();
    for (const std::string& uri : std::vector<std::string>{
             "../mesh.bin", "%2e%2e%2fmesh.bin", "..\\mesh.bin", "..%5Cmesh.bin",
             "a/../../mesh.bin", ".//../model/../mesh.bin", path, "%2F" + path.substr(1),
             "file://" + path, "FILE:" + path, "file://localhost" + path}) {
        EXPECT_TRUE(needs_root(load_with_buffer_at(uri), top)) << uri;
        EXPECT_TRUE(fails(resolve_with_buffer_at(uri), ErrorCode::Unsupported, "--root")) << uri;
        EXPECT_TRUE(load_with_buffer_at(uri, {.root = top})) << uri;
        EXPECT_TRUE(load_with_buffer_at(uri, {.allow_outside_files = true})) << uri;
    }
    EXPECT_TRUE(asked.empty());
    EXPECT_TRUE(fails(load_with_buffer_at("../mesh.bin%00"), ErrorCode::MalformedFile));
}

TEST_F(GltfUris, TheRootThatIsNamedDoesForAllOfTheModelsFiles) {
    FileBuilder textured = textured_file();
    textured.set_text("/images/0/uri", "../../textures/wall.png");
    folder.write("textures/wall.png", png_picture());
    folder.write("a/mesh.bin", textured.binary());
    const auto model = folder.write("a/b/m.gltf", textured.gltf("../mesh.bin"));
    EXPECT_TRUE(needs_root(gltf::load(model), top));
    EXPECT_TRUE(needs_root(gltf::load(model, {.root = top / "a"}), top));
    EXPECT_TRUE(gltf::load(model, {.root = top / "a/.."}));
}

TEST_F(GltfUris, ARootAddsToTheModelsOwnFolderAndMustExist) {
    folder.write("model/mesh.bin", file.binary());
    folder.write("shared/mesh.bin", file.binary());
    EXPECT_TRUE(load_with_buffer_at("mesh.bin", {.root = top / "shared"}));
    EXPECT_TRUE(load_with_buffer_at("../shared/mesh.bin", {.root = top / "shared/"}));
    EXPECT_TRUE(fails(load_with_buffer_at("mesh.bin", {.root = top / "absent"}),
                      ErrorCode::InvalidArgument, "absent"));
}

TEST_F(GltfUris, AFolderWhoseNameStartsLikeTheModelsIsStillOutside) {
    folder.write("model2/mesh.bin", file.binary());
    EXPECT_TRUE(needs_root(load_with_buffer_at("../model2/mesh.bin"), top));
}

TEST_F(GltfUris, ALinkCountsAsWhereItLeads) {
    const auto outside = folder.write("mesh.bin", file.binary());
    folder.write("model/own.bin", file.binary());
    std::filesystem::create_symlink(outside, top / "model/link.bin");
    std::filesystem::create_symlink("own.bin", top / "model/alias.bin");
    std::filesystem::create_directory_symlink(top, top / "model/up");
    for (const char* uri : {"link.bin", "up/mesh.bin", "absent/../link.bin"}) {
        EXPECT_TRUE(needs_root(load_with_buffer_at(uri), top)) << uri;
        EXPECT_TRUE(load_with_buffer_at(uri, {.root = top / "model/up"})) << uri;
    }
    EXPECT_TRUE(load_with_buffer_at("alias.bin"));
}

TEST_F(GltfUris, AModelInALinkedFolderReadsThatFolder) {
    folder.write("model/mesh.bin", file.binary());
    folder.write("model/m.gltf", file.gltf("mesh.bin"));
    std::filesystem::create_directory_symlink("model", top / "latest");
    EXPECT_TRUE(gltf::load(top / "latest/m.gltf"));
}

TEST_F(GltfUris, AModelThatIsALinkGainsNoReachFromIt) {
    folder.write("store/mesh.bin", file.binary());
    std::filesystem::create_directory(top / "upload");
    std::filesystem::create_symlink(folder.write("store/m.gltf", file.gltf("mesh.bin")),
                                    top / "upload/m.gltf");
    EXPECT_TRUE(fails(gltf::load(top / "upload/m.gltf"), ErrorCode::Io, "beside the link"));
    std::filesystem::create_symlink(top / "store/mesh.bin", top / "upload/mesh.bin");
    EXPECT_TRUE(needs_root(gltf::load(top / "upload/m.gltf"), top));
}

TEST_F(GltfUris, InMemoryARootIsWrittenAsAUriWouldBe) {
    EXPECT_TRUE(needs_root(resolve_with_buffer_at("../../a/mesh.bin"), "../.."));
    EXPECT_TRUE(needs_root(resolve_with_buffer_at("../../mesh.bin", {.root = ".."}), "../.."));
    EXPECT_TRUE(needs_root(resolve_with_buffer_at("../b/mesh.bin", {.root = "../a"}), ".."));
    EXPECT_TRUE(needs_root(resolve_with_buffer_at("/a/mesh.bin", {.root = ".."}), "/a"));
    EXPECT_TRUE(needs_root(resolve_with_buffer_at("/a/../b/mesh.bin", {.root = "/a"}), "/b"));
    EXPECT_TRUE(needs_root(resolve_with_buffer_at(".\\C:\\a\\mesh.bin"), "C:/a"));
    EXPECT_TRUE(asked.empty());
    EXPECT_TRUE(resolve_with_buffer_at("../mesh.bin", {.root = "../../"}));
    EXPECT_TRUE(resolve_with_buffer_at("../a/mesh.bin", {.root = "../a"}));
    EXPECT_TRUE(resolve_with_buffer_at("/a/mesh.bin", {.root = "/a"}));
    EXPECT_EQ(asked, (std::vector<std::string>{"../mesh.bin", "../a/mesh.bin", "/a/mesh.bin"}));
}

TEST_F(GltfUris, NoUriWithAHostIsFollowedOrHandedToTheResolver) {
    for (const char* uri : {"https://host.invalid/a.bin", "//host.invalid/a.bin",
                            "\\\\host.invalid\\a.bin", "file://host.invalid/a.bin",
                            "file:////host.invalid/a.bin", "ftp%3A%2F%2Fhost.invalid/a.bin"}) {
        EXPECT_TRUE(fails(resolve_with_buffer_at(uri, {.allow_outside_files = true}),
                          ErrorCode::Unsupported, "network"))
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
