#include "ordinary/assets.hpp"

#include "placing.hpp"
#include "trial.hpp"

#include <stillframe/animation/animation.hpp>
#include <stillframe/gltf/load.hpp>
#include <stillframe/resource/pbr.hpp>

#include <algorithm>

namespace stillframe::bench {
namespace {

/// Each side is from 0.8 to 1.2 times that of `size`.
glm::vec3 about(const glm::vec3& size, std::uint32_t key) {
    return size * glm::vec3(1.0 + in_cube(key, 0.4));
}

MeshRef standing_lump(const glm::vec3& size, std::uint32_t rings) {
    return must(Mesh::create(lump({0, size.y / 2, 0}, size, rings)));
}

Asset asset_of(std::vector<Part> parts) {
    return {must(Model::create({.parts = std::move(parts)}))};
}

} // namespace

Asset load_asset(const std::filesystem::path& file, double length) {
    Asset asset{.model = must(gltf::load(file)).model, .file = file};
    const glm::dvec3 size = must(posed_bounds(*asset.model)).size();
    const double longest = std::max({size.x, size.y, size.z});
    require(longest > 0, "{} has nothing to draw", file.string());
    if (length > 0) {
        asset.scale = static_cast<float>(length / longest);
    }
    return asset;
}

MeshDesc lump(const glm::vec3& center, const glm::vec3& size, std::uint32_t rings) {
    const std::uint32_t sectors = 2 * rings;
    MeshDesc desc;
    for (std::uint32_t ring = 0; ring <= rings; ++ring) {
        const double tilt = full_turn * ring / sectors;
        for (std::uint32_t sector = 0; sector < sectors; ++sector) {
            const double turn = full_turn * sector / sectors;
            const glm::vec3 outward{std::sin(tilt) * std::sin(turn), std::cos(tilt),
                                    std::sin(tilt) * std::cos(turn)};
            desc.positions.push_back(center + 0.5F * size * outward);
            desc.normals.push_back(glm::normalize(outward / size));

            const std::uint32_t here = ring * sectors + sector;
            const std::uint32_t next = ring * sectors + (sector + 1) % sectors;
            if (ring > 0 && ring < rings) {
                desc.indices.insert(desc.indices.end(),
                                    {here - sectors, here, next, here, next + sectors, next});
            }
        }
    }
    return desc;
}

Material paint(std::uint32_t key, AlphaMode alpha) {
    return must(
        make_material({.base_color = {in_cube(key, 1) + 0.5, alpha == AlphaMode::Blend ? 0.3 : 1.0},
                       .surface = {alpha}}));
}

Asset make_building(std::uint32_t key, std::uint32_t parts, float width) {
    const Material material = paint(key);
    const glm::vec3 size = about(glm::vec3(width), key);
    std::vector<Part> all{{.mesh = standing_lump(size, 14), .material = material}};
    for (std::uint32_t part = 1; part < parts; ++part) {
        const std::uint32_t own = scramble(key + part);
        const glm::dvec3 place = glm::dvec3(size) * (in_cube(own, 0.6) + glm::dvec3{0, 0.6, 0});
        all.push_back({.mesh = standing_lump(about(0.3F * size, own), 6),
                       .material = material,
                       .mount = {.offset = Affine(turned(place, angle_of(own)))}});
    }
    return asset_of(std::move(all));
}

Asset make_car(std::uint32_t key) {
    const Material material = paint(key);
    const glm::vec3 size = about({1.6F, 1.3F, 3.4F}, key);
    std::vector<Part> parts{{.mesh = standing_lump(size, 13), .material = material}};
    for (const float side : {-0.45F, 0.45F}) {
        for (const float end : {-0.3F, 0.3F}) {
            const glm::dvec3 hub{side * size.x, 0, end * size.z};
            parts.push_back({.mesh = standing_lump({0.25F, 0.6F, 0.6F}, 6),
                             .material = material,
                             .mount = {.offset = Affine(Transform{hub})}});
        }
    }
    return asset_of(std::move(parts));
}

Asset make_tree(std::uint32_t key) {
    const glm::vec3 size = about({2.5F, 5.0F, 2.5F}, key);
    MeshDesc tree = lump({0, size.y / 2, 0}, size, 10);
    // At 720 pixels high, the levels change at about 50, 150 and 450 m.
    tree.coarser = {{standing_lump(size, 6), 63.0F},
                    {standing_lump(size, 4), 21.0F},
                    {standing_lump(size, 2), 7.0F}};
    return asset_of({{.mesh = must(Mesh::create(std::move(tree))), .material = paint(key)}});
}

Asset make_pebble(std::uint32_t key, AlphaMode alpha) {
    return asset_of({{.mesh = must(Mesh::create(lump({}, about(glm::vec3(1.4F), key), 2))),
                      .material = paint(key, alpha)}});
}

Asset make_ground(float side) {
    const float half = side / 2;
    MeshDesc ground{
        .positions = {{-half, 0, -half}, {-half, 0, half}, {half, 0, half}, {half, 0, -half}},
        .normals = std::vector(4, glm::vec3{0, 1, 0}),
        .indices = {0, 1, 2, 0, 2, 3}};
    return asset_of({{.mesh = must(Mesh::create(std::move(ground))), .material = paint(0)}});
}

Asset make_level(std::uint32_t key, std::uint32_t parts) {
    std::vector<Part> kinds(64);
    for (std::uint32_t kind = 0; kind < kinds.size(); ++kind) {
        kinds[kind] = {.mesh = standing_lump(about(glm::vec3(3.0F), key + kind), 6),
                       .material = kind < 16 ? paint(key + kind) : kinds[kind % 16].material};
    }
    std::vector<Part> all;
    all.reserve(parts);
    for (std::uint32_t i = 0; i < parts; ++i) {
        const glm::dvec2 place = 6.2 * on_grid(i, side_for(parts));
        all.push_back(kinds[one_of(kinds.size(), key + i, 4)]);
        all.back().mount.offset = Affine(turned({place.x, 0, place.y}, angle_of(key + i)));
    }
    return asset_of(std::move(all));
}

} // namespace stillframe::bench
