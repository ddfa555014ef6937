// A displacement: one tree at two times, side by side. Nothing in the scene moves, but its shadow
// does.

#include "stage.hpp"

#include <wind.glsl.hpp>

int main() try {
    Material leaves(must(vulkan::make_layout(shaders::wind_glsl)), {.double_sided = true});
    must(leaves.set("wind", glm::vec3(0.9, 0, 0)));
    Material bark = leaves;
    must(leaves.set("color", glm::vec3(0.05, 0.35, 0.05)));
    must(bark.set("color", glm::vec3(0.2, 0.08, 0.03)));

    Stage stage;
    stage.add(lathe([](float down) { return glm::vec2(0.15, 2 - 2 * down); }), bark, {});
    for (const float top : {4.0F, 3.3F, 2.5F}) {
        const auto cone = [=](float down) {
            return glm::vec2((1.7F - 0.27F * top) * down, top - 1.5F * down);
        };
        stage.add(lathe(cone), leaves, {});
    }
    stage.lens.size.width /= 2;
    must(stage.scene.set_camera(stage.camera, stage.lens));
    must(stage.scene.set_transform(stage.camera, look_at({1.4, 6, 10}, {1.4, 1.3, 0})));

    for (const std::uint32_t half : {0U, 1U}) {
        const Snapshot frame =
            must(stage.preparer.prepare(stage.scene, {.time = half == 0 ? 2.3 : 0.8}));
        must(stage.renderer.draw(
            frame, {{stage.camera, stage.screen, {half * stage.lens.size.width, 0}}}));
    }
    stage.save("wind.png");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
