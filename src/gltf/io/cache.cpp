#include "gltf/io/cache.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

namespace stillframe::gltf {
namespace {

/// All that a mesh is made of, but for its name and the numbers that `same_form` compares.
std::vector<std::string_view> arrays_of(const MeshDesc& mesh) {
    std::vector<std::string_view> arrays;
    const auto add = [&](const auto&... each) {
        (arrays.push_back(as_text(std::as_bytes(std::span(each)))), ...);
    };
    add(mesh.positions, mesh.normals, mesh.tangents, mesh.colors, mesh.indices, mesh.joints,
        mesh.weights);
    std::ranges::for_each(mesh.uv_sets, add);
    for (const MorphTarget& target : mesh.morph_targets) {
        add(target.positions, target.normals, target.tangents);
    }
    return arrays;
}

bool same_form(const MeshDesc& a, const MeshDesc& b) {
    return a.topology == b.topology && a.influences == b.influences &&
           a.uv_sets.size() == b.uv_sets.size();
}

} // namespace

Cache::Cache() : store_(std::make_unique<CacheStore>()) {}
Cache::~Cache() = default;

TextureRef CacheStore::texture(Bytes file, ColorSpace color_space, TextureFormat wish,
                               const std::function<TextureRef()>& decode) {
    const std::size_t hash = std::hash<std::string_view>()(as_text(file));
    const auto is_wanted = [&](const Image& known) {
        return known.texture->desc().color_space == color_space && known.wish == wish &&
               known.file == as_text(file);
    };
    std::shared_ptr<const Image> image = images_.find(hash, is_wanted);
    if (!image) {
        Image made{.wish = wish, .texture = decode()};
        made.file = as_text(file);
        image = images_.share(hash, is_wanted, std::make_shared<const Image>(std::move(made)));
    }
    return {image, image->texture.get()};
}

MeshRef CacheStore::share(const MeshRef& mesh) {
    const std::vector<std::string_view> arrays = arrays_of(mesh->desc());
    std::size_t hash = 0;
    for (const std::string_view array : arrays) {
        hash = 31 * hash + std::hash<std::string_view>()(array);
    }
    const auto is_wanted = [&](const Mesh& known) {
        return same_form(known.desc(), mesh->desc()) && arrays_of(known.desc()) == arrays;
    };
    return meshes_.share(hash, is_wanted, mesh);
}

} // namespace stillframe::gltf
