#include "pictures/shoot.hpp"

#include "placing.hpp"

#include <stillframe/animation/animation.hpp>

namespace stillframe::bench {
namespace {

MeshDesc faceted_box(const glm::vec3& size) {
    MeshDesc box;
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        const float side = face % 2 == 0 ? 1.0F : -1.0F;
        const auto first = static_cast<std::uint32_t>(box.positions.size());
        for (const glm::vec2 corner : {glm::vec2{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}) {
            glm::vec3 normal(0.0F);
            normal[axis] = side;
            glm::vec3 position = normal;
            position[(axis + 1) % 3] = corner.x * side;
            position[(axis + 2) % 3] = corner.y;
            box.positions.push_back(0.5F * size * position);
            box.normals.push_back(normal);
        }
        box.indices.insert(box.indices.end(),
                           {first, first + 1, first + 2, first, first + 2, first + 3});
    }
    return box;
}

/// 400 objects that turn and bob over a floor, in seven colours.
Shoot sensor_shoot(std::vector<MeshDesc> shapes, std::uint32_t cameras, Extent size) {
    constexpr std::uint32_t colors = 7;
    Shoot shoot{.cameras = cameras, .is_sensor = true};
    Script& script = shoot.script;
    const auto add_asset = [&](const MeshRef& mesh, const Material& material) {
        script.assets.push_back(
            {must(Model::create({.parts = {{.mesh = mesh, .material = material}}}))});
    };
    add_asset(must(Mesh::create(faceted_box({60, 1, 60}))), paint(colors));
    script.actors.push_back({.home = {{0, -1.2, 0}}});
    for (MeshDesc& shape : shapes) {
        const MeshRef mesh = must(Mesh::create(std::move(shape)));
        for (std::uint32_t color = 0; color < colors; ++color) {
            add_asset(mesh, paint(color));
        }
    }
    const auto kinds = static_cast<std::uint32_t>(script.assets.size() - 1);
    for (std::uint32_t i = 0; i < 400; ++i) {
        const std::uint32_t row = i / 20;
        script.movers.push_back(i + 1);
        script.actors.push_back({.asset = 1 + 5 * i % kinds,
                                 .role = Role::Mover,
                                 .key = i,
                                 .home = {{2.0 * (i % 20) - 19, 0, 2.0 * row - 19}}});
    }
    script.lens = {.projection = Perspective{glm::radians(60.0F), 0.5F, 200.0F}, .size = size};
    script.sun = Light{.casts_shadows = false};
    script.camera = [](std::uint32_t step) {
        const double angle = 0.3 + 0.01 * step;
        return look_at({28 * std::cos(angle), 22, 28 * std::sin(angle)}, {0, 0, 0});
    };
    script.path = [](const Actor& actor, std::uint32_t step) {
        const double angle = 0.7 * actor.key + 0.05 * step;
        return turned(actor.home.position + glm::dvec3(0, 0.1 * std::sin(angle), 0), angle);
    };
    return shoot;
}

/// A file's model fills the picture, under a sun with one shadow map.
Shoot model_shoot(const std::filesystem::path& file) {
    Shoot shoot;
    Script& script = shoot.script;
    const Asset& asset = script.assets.emplace_back(load_asset(file, 1));
    const Box bounds = must(posed_bounds(*asset.model));
    script.actors.push_back({.home = {-0.5 * (bounds.min + bounds.max) * double{asset.scale}}});
    script.lens = {.projection = Perspective{glm::radians(35.0F), 0.7F, 2.8F},
                   .cascades = {.count = 1, .distance = 2.8F}};
    script.sun.emplace();
    script.camera = [](std::uint32_t step) {
        const double angle = 0.5 + 0.01 * step;
        return look_at({1.7 * std::sin(angle), 0.2, 1.7 * std::cos(angle)}, {0, 0, 0});
    };
    return shoot;
}

} // namespace

Transform Shoot::camera(std::uint32_t index, std::uint32_t frame) const {
    const Transform first = script.shown_camera(frame);
    const glm::quat turn = turned({}, full_turn * index / cameras).rotation;
    return {glm::dquat(turn) * first.position, turn * first.rotation};
}

std::vector<std::string> shoot_names() {
    return {"model", "aerial", "street", "boxes64", "boxes640", "props64", "props640"};
}

Shoot make_shoot(const std::string& name, const Variation& variation,
                 const std::filesystem::path& model) {
    if (name.starts_with("boxes") || name.starts_with("props")) {
        const std::vector<MeshDesc> shapes =
            name.starts_with("boxes")
                ? std::vector{faceted_box(glm::vec3(1.0F))}
                : std::vector{lump({}, glm::vec3(1.2F), 9), lump({}, glm::vec3(1.2F), 18),
                              lump({}, {1.4F, 0.5F, 1.0F}, 14), lump({}, {0.7F, 0.7F, 1.3F}, 13)};
        return name.ends_with("64") ? sensor_shoot(shapes, 64, {128, 128})
                                    : sensor_shoot(shapes, 1, {640, 480});
    }
    Shoot shoot = name == "model" ? model_shoot(model) : Shoot{make_script(name, 1.0, variation)};
    shoot.script.lens.size = {640, 360};
    return shoot;
}

} // namespace stillframe::bench
