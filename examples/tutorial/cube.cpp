// Draws a red cube on a floor, and saves cube.png.

#include "save_png.hpp"

#include <stillframe/stillframe.hpp>

#include <iostream>

using namespace stillframe;

int main() try {
    MeshDesc box{.indices = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                             2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5}};
    for (const int corner : {0, 1, 2, 3, 4, 5, 6, 7}) {
        box.positions.emplace_back(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
    }
    const MeshRef cube = must(Mesh::create(box));
    const Material red = must(make_material({.base_color = {0.8, 0.05, 0.03, 1}}));
    const Material grey = must(make_material({.base_color = {0.5, 0.5, 0.5, 1}}));

    Scene scene;
    const MeshId mesh = must(scene.add_mesh(cube));
    must(scene.create({.appearance = {.mesh = mesh, .material = must(scene.add_material(red))},
                       .transform = {.position = {0, 1, 0}}}));
    must(scene.create({.appearance = {.mesh = mesh, .material = must(scene.add_material(grey))},
                       .transform = {.position = {0, -1, 0}, .scale = {500, 1, 500}}}));
    must(scene.add_light({.kind = LightKind::Directional}, look_at({-2, 4, 3}, {0, 0, 0})));
    must(scene.add_camera({.size = {640, 360}}, look_at({3, 3, 5}, {0, 1, 0})));

    Preparer preparer;
    const Snapshot frame = must(preparer.prepare(scene));
    vulkan::Renderer renderer = must(vulkan::Renderer::create());
    save_png(must(renderer.render(frame)), "cube.png");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
