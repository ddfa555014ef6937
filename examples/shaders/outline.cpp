// A pass of your own: a line round the objects of one layer, which shows through the others.

#include "stage.hpp"

#include <outline.frag.hpp>

constexpr std::uint32_t chosen_layer = 2;

void draw_outline(vulkan::Canvas& canvas) {
    const glm::vec4 color_and_width{1, 0.6, 0, 3};
    canvas.draw({.fragment = shaders::outline_frag,
                 .inputs = {canvas.draw_layers(chosen_layer).color},
                 .constants = std::as_bytes(std::span(&color_and_width, 1)),
                 .blend = AlphaMode::Blend});
}

int main() try {
    Stage stage;
    stage.add(ball(), paint({0.6, 0.6, 0.6}), {.position = {-3, 1, 0}});
    stage.add(ball(), paint({0.05, 0.15, 0.8}), {.position = {1.2, 1, -1}}, chosen_layer);
    stage.add(ball(), paint({0.6, 0.6, 0.6}), {.position = {2, 1, 1.2}});

    const vulkan::Output output{.camera = stage.camera,
                                .target = stage.screen,
                                .passes = {{vulkan::PassPoint::AfterToneMapping, draw_outline}}};
    must(stage.renderer.draw(must(stage.preparer.prepare(stage.scene)), {output}));
    stage.save("outline.png");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
