#pragma once

// What these examples share: a sunlit floor, two shapes, and a way to save a picture.

#include <stillframe/extract/preparer.hpp>
#include <stillframe/resource/pbr.hpp>
#include <stillframe/vulkan/renderer.hpp>

#include <stb_image_write.h>

#include <functional>
#include <iostream>
#include <numbers>

using namespace stillframe;

/// Turns a profile about the y axis. It gives the radius and the height, from the top down.
inline MeshRef lathe(const std::function<glm::vec2(float)>& profile) {
    constexpr std::uint32_t steps = 32;
    MeshDesc mesh;
    for (std::uint32_t ring = 0; ring <= steps; ++ring) {
        const float down = float(ring) / steps;
        const glm::vec2 at = profile(down);
        const glm::vec2 slope = glm::normalize(profile(down + 1e-3F) - profile(down - 1e-3F));
        for (std::uint32_t sector = 0; sector <= steps; ++sector) {
            const float angle = 2 * std::numbers::pi_v<float> * float(sector) / steps;
            const glm::vec3 outward{std::sin(angle), 0, std::cos(angle)};
            mesh.positions.push_back(outward * at.x + glm::vec3(0, at.y, 0));
            mesh.normals.push_back(outward * -slope.y + glm::vec3(0, slope.x, 0));
            if (const std::uint32_t top = ring * (steps + 1) + sector, low = top + steps + 1;
                ring < steps && sector < steps) {
                mesh.indices.insert(mesh.indices.end(), {top, low, low + 1, top, low + 1, top + 1});
            }
        }
    }
    return must(Mesh::create(std::move(mesh)));
}

/// Of radius 1.
inline MeshRef ball() {
    return lathe([](float down) {
        const float angle = std::numbers::pi_v<float> * down;
        return glm::vec2(std::sin(angle), std::cos(angle));
    });
}

/// Of side 2, facing +Z.
inline MeshRef square() {
    return must(Mesh::create({.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
                              .uv_sets = {{{0, 1}, {1, 1}, {1, 0}, {0, 0}}},
                              .indices = {0, 1, 2, 0, 2, 3}}));
}

inline Material paint(const glm::vec3& color) {
    return must(make_material({.base_color = {color, 1}, .roughness = 0.6F}));
}

struct Stage {
    static constexpr Extent size{640, 360};

    Stage() {
        add(square(), paint({0.5, 0.5, 0.5}),
            {.rotation = glm::angleAxis(glm::radians(-90.0F), glm::vec3(1, 0, 0)),
             .scale = glm::vec3(500)});
        must(scene.add_light({.shadow_resolution = 1024}, look_at({-3, 4, 2}, {0, 0, 0})));
    }

    Appearance look(const MeshRef& mesh, const Material& material) {
        return {.mesh = must(scene.add_mesh(mesh)), .material = must(scene.add_material(material))};
    }
    ObjectId add(const MeshRef& mesh, const Material& material, const Transform& transform,
                 std::uint32_t layers = 1) {
        return must(scene.create({.appearance = look(mesh, material),
                                  .transform = transform,
                                  .settings = {.layers = layers}}));
    }
    void save(const char* file) {
        const vulkan::Picture picture = must(renderer.read(screen));
        if (stbi_write_png(file, size.width, size.height, 4, picture.rgba.data(), 0) == 0) {
            throw std::runtime_error(std::string("cannot write ") + file);
        }
    }

    Scene scene;
    Camera lens{.projection = Perspective{.vertical_fov = 0.6F},
                .size = size,
                .cascades = {.count = 1, .distance = 20}};
    CameraId camera = must(scene.add_camera(lens, look_at({0, 4, 9}, {0, 1, 0})));
    Preparer preparer;
    vulkan::Renderer renderer = must(vulkan::Renderer::create());
    vulkan::ImageRef screen = must(renderer.create_image(size));
};
