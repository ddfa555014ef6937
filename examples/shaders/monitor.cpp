// A camera's image as a texture: a monitor shows, in the same frame, a ball that is out of sight.

#include "stage.hpp"

constexpr std::uint32_t monitor_layer = 2;

int main() try {
    Stage stage;
    stage.add(ball(), paint({0.8, 0.05, 0.05}), {.position = {30, 1, 0}});
    stage.add(ball(), paint({0.05, 0.15, 0.8}), {.position = {-3, 1, 0}});

    // The watching camera must never see its own image.
    Camera lens = stage.lens;
    lens.size = {320, 240};
    lens.layers = ~monitor_layer;
    const CameraId watcher = must(stage.scene.add_camera(lens, look_at({30, 2, 6}, {30, 1, 0})));
    const vulkan::ImageRef feed = must(stage.renderer.create_image(lens.size, "feed"));
    const Pbr glass{.unlit = true, .base_color_texture = {must(vulkan::texture_of(feed))}};
    const glm::quat aslant = glm::angleAxis(-0.4F, glm::vec3(0, 1, 0));
    stage.add(square(), must(make_material(glass)), {{1.5, 1.6, 0}, aslant, {2, 1.5, 1}},
              monitor_layer);
    stage.add(square(), paint({0.01, 0.01, 0.01}), {{1.5, 1.6, -0.02}, aslant, {2.1, 1.6, 1}});

    const Snapshot frame = must(stage.preparer.prepare(stage.scene));
    must(stage.renderer.draw(frame, {{stage.camera, stage.screen}, {watcher, feed}}));
    stage.save("monitor.png");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
