// Gives a model a material of your own, and saves stripes.png.

#include "save_png.hpp"

#include <stillframe/stillframe.hpp>

#include <stripes.glsl.hpp>

#include <iostream>

using namespace stillframe;

int main(int argc, char** argv) try {
    const char* file = argc == 2 ? argv[1] : throw std::runtime_error("usage: stripes knight.gltf");
    const ModelRef model = must(gltf::load(file)).model;

    Scene scene;
    const ObjectId knight = must(scene.spawn(model));
    must(scene.set_animation(knight, {.playing = {must(model->find_clip("run")), 0.0}}));

    Material striped(must(vulkan::make_layout(shaders::stripes_glsl)));
    must(striped.set("glow", glm::vec3(0, 3, 0.5)));
    must(scene.set_material(knight, 0, must(scene.add_material(striped))));

    must(scene.add_light({}, look_at({1, 3, -3}, {0, 0, 0})));
    must(scene.add_camera({.size = {640, 360}}, look_at({1.4, 1.3, -1.6}, {0, 0.95, 0})));

    Preparer preparer;
    const Snapshot frame = must(preparer.prepare(scene, {.time = 0.5}));
    vulkan::Renderer renderer = must(vulkan::Renderer::create());
    save_png(must(renderer.render(frame)), "stripes.png");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
