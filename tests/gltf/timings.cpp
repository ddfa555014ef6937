#include "gltf/timings.hpp"

#include "gltf/samples.hpp"
#include "support/thread_executor.hpp"

#include <stillframe/extract/preparer.hpp>
#include <stillframe/gltf/level.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace stillframe::test {
namespace {

template <class Work>
double milliseconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

template <class Work>
double median_of(std::size_t runs, const Work& work) {
    std::vector<double> times(runs);
    std::ranges::generate(times, [&] { return milliseconds_of(work); });
    std::ranges::sort(times);
    return times[runs / 2];
}

/// A square of groups, each of nine props that have extras, with twenty meshes between them.
std::string town_bytes(int nodes) {
    constexpr int meshes = 20;
    FileBuilder file;
    for (int mesh = 0; mesh < meshes; ++mesh) {
        file.set(fmt::format("/meshes/{}/primitives/0/attributes/POSITION", mesh),
                 file.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, static_cast<float>(mesh) / meshes}));
    }
    const int side = static_cast<int>(std::sqrt(nodes / 10));
    std::string list;
    for (int group = 0; group < nodes / 10; ++group) {
        std::string children;
        for (int prop = 0; prop < 9; ++prop) {
            const int node = 10 * group + prop;
            list += fmt::format(
                R"({{"name": "Prop.{0}", "mesh": {1}, "translation": [{2}, 0, {3}],
                     "extras": {{"health": {0}}}}},)",
                node, node % meshes, prop % 3 * 3, prop / 3 * 3);
            children += fmt::format("{}{}", prop == 0 ? "" : ",", node);
        }
        list +=
            fmt::format(R"({{"name": "Group.{}", "children": [{}], "translation": [{},0,{}]}},)",
                        group, children, (group % side - side / 2) * 10, -(group / side) * 10);
    }
    list.pop_back();
    return file.set("/nodes", "[" + list + "]").glb();
}

void print_frame_time(std::string_view name, Scene& scene) {
    Preparer preparer({.occlusion = OcclusionMode::Off});
    must(scene.add_camera({}, {.position = {0, 2, 0}}));
    std::size_t entries = 0;
    const auto seal = [&] { entries = must(preparer.prepare(scene)).entries().size(); };
    const double first = milliseconds_of(seal);
    const double later = median_of(501, seal);
    fmt::print("{}: first frame {:.2f} ms, then {:.4f} ms, {} drawn\n", name, first, later,
               entries);
}

Scene separate_objects(const Model& model) {
    Scene scene;
    ObjectDesc desc{.mobility = Mobility::Still};
    desc.appearance.material = must(scene.add_material({}));
    std::map<MeshRef, MeshId> meshes;
    for (const Part& part : model.desc().parts) {
        MeshId& mesh = meshes[part.mesh];
        mesh = mesh ? mesh : must(scene.add_mesh(part.mesh));
        desc.appearance.mesh = mesh;
        desc.transform = part.mount.offset.decomposed();
        must(scene.create(desc));
    }
    return scene;
}

} // namespace

void time_level(int nodes) {
    const std::string bytes = town_bytes(std::max(nodes, 10));
    gltf::Asset asset;
    fmt::print("load: {:.1f} ms\n", median_of(5, [&] {
                   asset = must(gltf::load_from_memory(bytes_of(bytes), "town"));
               }));
    Scene scene;
    gltf::Level level;
    fmt::print("instantiate: {:.2f} ms at first\n",
               milliseconds_of([&] { level = must(gltf::instantiate(scene, asset)); }));
    fmt::print("instantiate: {:.2f} ms again\n", median_of(5, [&] {
                   Scene other;
                   must(gltf::instantiate(other, asset));
               }));
    const std::span all = level.nodes();
    fmt::print("find and node_of: {:.0f} ns\n",
               median_of(5,
                         [&] {
                             for (std::size_t i = 0; i < all.size(); ++i) {
                                 const std::string& name = all[i * 7919 % all.size()].name;
                                 std::ignore = level.node_of(must(level.find(name)));
                             }
                         }) *
                   1e6 / static_cast<double>(all.size()));
    print_frame_time("level", scene);
    Scene separate = separate_objects(*asset.model);
    print_frame_time("separate objects", separate);
}

void time_sharing(const std::filesystem::path& file) {
    const auto print = [&](std::string_view name, const auto& load) {
        fmt::print("{}: {:.1f} ms\n", name, median_of(7, load));
    };
    print("alone", [&] { must(gltf::load(file)); });
    print("on two threads", [&] {
        ThreadPerJob pool(1);
        must(gltf::load(file, {.executor = &pool.executor}));
    });
    gltf::Cache cache;
    const auto load_shared = [&] { return must(gltf::load(file, {.cache = &cache})); };
    print("new to the cache", load_shared);
    const gltf::Asset held = load_shared();
    print("known to the cache", load_shared);
}

} // namespace stillframe::test
