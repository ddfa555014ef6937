// Loads with a cache, and loads on an executor.

#include "gltf/loaded.hpp"
#include "support/thread_executor.hpp"

#include <algorithm>
#include <set>

namespace stillframe::test {
namespace {

TextureRef first_texture(const gltf::Asset& asset, std::size_t part = 0) {
    for (const TextureBinding& binding : asset.model->desc().parts.at(part).material.textures()) {
        if (binding.texture) {
            return binding.texture;
        }
    }
    return nullptr;
}

MeshRef first_mesh(const gltf::Asset& asset) {
    return asset.model->desc().parts.at(0).mesh;
}

constexpr int gallery_size = 12;

/// Each primitive has a mesh and an image of its own, and all read one sparse accessor for UVs and
/// one compressed view for normals. Image `i` is in view `2 * i + 3`.
FileBuilder gallery_file() {
    FileBuilder file;
    file.set("/nodes/0/mesh", 0);
    const int normals = file.floats("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1});
    file.compress_view(normals, 12);
    file.set("/accessors/1", R"({"componentType": 5126, "type": "VEC2", "count": 3, "sparse": {
                 "count": 1, "indices": {"componentType": 5121}, "values": {}}})")
        .set("/accessors/1/sparse/indices/bufferView", file.view(raw<std::uint8_t>({2})))
        .set("/accessors/1/sparse/values/bufferView", file.view(raw<float>({1, 1})));
    for (int i = 0; i < gallery_size; ++i) {
        Pixels pixels = noise();
        pixels[0] = static_cast<std::uint8_t>(i);
        const std::string primitive = fmt::format("/meshes/0/primitives/{}", i);
        file.set(fmt::format("/images/{}/bufferView", i), file.view(png_picture(pixels)))
            .set(fmt::format("/textures/{}/source", i), i)
            .set(fmt::format("/materials/{}/emissiveTexture/index", i), i)
            .set(primitive + "/material", i)
            .set(primitive + "/attributes", R"({"NORMAL": 0, "TEXCOORD_0": 1})")
            .set(primitive + "/attributes/POSITION",
                 file.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, static_cast<float>(i)}));
    }
    return file;
}

/// The error, or else the notes and the bytes of the meshes and textures.
std::string outcome_of(const Result<gltf::Asset>& asset) {
    if (!asset) {
        return fmt::format("error {}: {}", static_cast<int>(asset.error().code),
                           asset.error().message);
    }
    std::string all;
    for (const std::string& note : asset->notes) {
        all += note;
    }
    for (std::size_t part = 0; part < asset->model->desc().parts.size(); ++part) {
        const MeshDesc& mesh = asset->model->desc().parts[part].mesh->desc();
        all += raw(mesh.positions) + raw(mesh.normals) + raw(mesh.indices) + raw(mesh.weights);
        all += mesh.uv_sets.empty() ? "" : raw(mesh.uv_sets[0]);
        if (const TextureRef texture = first_texture(*asset, part)) {
            all += raw(texture->desc().rgba);
        }
    }
    return all;
}

/// Gives the plain outcome. Every other way to load the bytes must give it too.
std::string expect_one_outcome(const std::string& bytes, const gltf::Limits& limits = {}) {
    std::string plain = outcome_of(load_bytes(bytes, {.limits = limits}));
    gltf::Cache cache;
    const Result<gltf::Asset> held = load_bytes(bytes, {.cache = &cache});
    ThreadPerJob pool(3);
    for (gltf::Cache* each : {static_cast<gltf::Cache*>(nullptr), &cache}) {
        EXPECT_EQ(outcome_of(load_bytes(
                      bytes, {.limits = limits, .cache = each, .executor = &pool.executor})),
                  plain);
    }
    EXPECT_EQ(outcome_of(load_bytes(bytes, {.limits = limits, .cache = &cache})), plain);
    return plain;
}

TEST(GltfCache, FilesShareWhatIsEqualWhateverItsName) {
    gltf::Cache cache;
    FileBuilder renamed = textured_file(png_picture());
    renamed.set_text("/meshes/0/name", "other").set_text("/images/0/name", "other");
    const gltf::Asset first = ok(textured_file(png_picture()).load({.cache = &cache}));
    const gltf::Asset second = ok(renamed.load({.cache = &cache}));
    ASSERT_NE(first_texture(first), nullptr);
    EXPECT_EQ(first_texture(first), first_texture(second));
    EXPECT_EQ(first_mesh(first), first_mesh(second));
}

TEST(GltfCache, TheSameBytesInAnotherRoleAreNotShared) {
    gltf::Cache cache;
    const gltf::Asset first = ok(textured_file(png_picture()).load({.cache = &cache}));
    const auto changed = [&](const std::string& place, std::string_view json) {
        return ok(textured_file(png_picture()).set(place, json).load({.cache = &cache}));
    };
    EXPECT_NE(first_texture(changed("/materials/0", R"({"normalTexture": {"index": 0}})")),
              first_texture(first));
    EXPECT_NE(first_texture(ok(textured_file(png_picture(noise())).load({.cache = &cache}))),
              first_texture(first));
    const std::vector assets{first, changed(first_primitive + "/mode", "0"),
                             changed(first_attributes, R"({"POSITION": 0})"),
                             changed(first_primitive + "/targets", R"([{"POSITION": 0}])"),
                             changed(first_primitive + "/targets", R"([{"NORMAL": 0}])")};
    std::set<MeshRef> meshes;
    std::ranges::transform(assets, std::inserter(meshes, meshes.end()), first_mesh);
    EXPECT_EQ(meshes.size(), assets.size());
}

TEST(GltfCache, ItKeepsNothingAliveAndNeedNotOutliveWhatItShared) {
    const FileBuilder file = textured_file(png_picture());
    gltf::Asset asset;
    {
        gltf::Cache cache;
        asset = ok(file.load({.cache = &cache}));
        const std::weak_ptr texture = first_texture(asset);
        const std::weak_ptr mesh = first_mesh(asset);
        asset = {};
        EXPECT_TRUE(texture.expired());
        EXPECT_TRUE(mesh.expired());
        asset = ok(file.load({.cache = &cache}));
    }
    EXPECT_EQ(first_texture(asset)->desc().rgba, red_over_blue());
}

TEST(GltfCache, LoadsThatRaceEndWithTheSameThings) {
    const std::string bytes = gallery_file().glb();
    gltf::Cache cache;
    std::vector<gltf::Asset> assets(4);
    {
        std::vector<std::jthread> threads;
        threads.reserve(assets.size());
        for (gltf::Asset& asset : assets) {
            threads.emplace_back([&] { asset = ok(load_bytes(bytes, {.cache = &cache})); });
        }
    }
    for (const gltf::Asset& asset : assets) {
        for (std::size_t part = 0; part < gallery_size; ++part) {
            EXPECT_EQ(first_texture(asset, part), first_texture(assets[0], part));
            EXPECT_EQ(asset.model->desc().parts[part].mesh,
                      assets[0].model->desc().parts[part].mesh);
        }
    }
}

TEST(GltfExecutor, GoodFilesComeOutTheSame) {
    for (const auto& [name, bytes] : sample_files()) {
        EXPECT_FALSE(expect_one_outcome(bytes).starts_with("error")) << name;
    }
    EXPECT_FALSE(expect_one_outcome(gallery_file().glb()).starts_with("error"));
}

TEST(GltfExecutor, OfManyFaultsTheFirstIsReported) {
    FileBuilder file = gallery_file();
    const auto expect_fault_at = [&](std::string_view place) {
        const std::string outcome = expect_one_outcome(file.glb());
        EXPECT_NE(outcome.find(place), std::string::npos) << outcome;
    };
    for (const int image : {9, 4, 5}) {
        file.set(fmt::format("/bufferViews/{}/byteLength", 2 * image + 3), 200);
    }
    expect_fault_at("images[4]");
    const int past = file.accessor<std::uint8_t>("SCALAR", {0, 1, 3});
    file.set("/meshes/0/primitives/7/indices", past).set("/meshes/0/primitives/8/indices", past);
    expect_fault_at("primitives[7].indices");
    file.set("/accessors/1/sparse/indices/bufferView", file.view(raw<std::uint8_t>({3})));
    expect_fault_at("accessors[1].sparse.indices");
    file.set("/meshes/0/primitives/0/indices", past);
    expect_fault_at("primitives[0].indices");
}

TEST(GltfExecutor, ALimitIsMetAtTheSameByte) {
    FileBuilder file = character_file();
    file.set("/meshes/0/primitives/1/attributes/POSITION", 0);
    const std::string bytes = file.glb();
    std::uint64_t enough = 1 << 20;
    for (std::uint64_t step = enough / 2; step > 0; step /= 2) {
        enough -= load_bytes(bytes, {.limits = {.decoded_bytes = enough - step}}) ? step : 0;
    }
    EXPECT_FALSE(expect_one_outcome(bytes, {.decoded_bytes = enough}).starts_with("error"));
    for (const std::uint64_t lack : {1, 30, 100, 300}) {
        EXPECT_TRUE(
            expect_one_outcome(bytes, {.decoded_bytes = enough - lack}).starts_with("error"));
    }
}

TEST(GltfExecutor, WorkThatItRefusesIsDoneByTheCaller) {
    const FileBuilder file = gallery_file();
    class Broken final : public Executor {
    public:
        [[nodiscard]] std::size_t concurrency() const override { return 4; }
        void run(std::size_t /*count*/, Task /*task*/) override {
            ++batches;
            throw std::runtime_error("the pool has shut down");
        }
        int batches = 0;
    } broken;
    EXPECT_EQ(outcome_of(file.load({.executor = &broken})), outcome_of(file.load()));
    EXPECT_EQ(broken.batches, 2);
}

} // namespace
} // namespace stillframe::test
