#include <stillframe/stillframe.hpp>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

#include <iostream>

using namespace stillframe;

int main(int argc, char** argv) try {
    if (argc != 3) {
        throw std::runtime_error("usage: hello MODEL OUT.png");
    }
    const ModelRef model = must(gltf::load(argv[1])).model;
    const auto [center, radius] = Sphere::around(must(posed_bounds(*model)));

    Scene scene;
    must(scene.spawn(model));
    if (model->desc().lights.empty()) {
        must(scene.add_light({.kind = LightKind::Directional}, look_at({-1, 3, 3}, {0, 0, 0})));
    }

    // The camera is measured in radii, so a ring and a town both fill the picture.
    const int width = 960, height = 720;
    const Perspective lens{.vertical_fov = 0.6F, .near_plane = float(radius)};
    const Cascades shadows{.count = 1, .distance = float(5 * radius)};
    must(scene.add_camera({.projection = lens, .size = {width, height}, .cascades = shadows},
                          look_at(center + radius * glm::dvec3{1.9, 1, 2.7}, center)));

    Preparer preparer;
    const Snapshot frame = must(preparer.prepare(scene)); // Sealed: no later edit can reach it.
    vulkan::Renderer renderer = must(vulkan::Renderer::create());
    const vulkan::Picture picture = must(renderer.render(frame));

    if (stbi_write_png(argv[2], width, height, 4, picture.rgba.data(), 0) == 0) {
        throw std::runtime_error(std::string("cannot write ") + argv[2]);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
