// A material of your own: three balls in one draw, each burnt further, with holes in their shadows.

#include "stage.hpp"

#include <dissolve.glsl.hpp>

int main() try {
    Material burning(must(vulkan::make_layout(shaders::dissolve_glsl)),
                     {.alpha = AlphaMode::Mask, .double_sided = true});
    must(burning.set("color", glm::vec3(0.05, 0.15, 0.8)));
    must(burning.set("ember", glm::vec3(12, 2.5, 0.2)));

    Stage stage;
    const Appearance look = stage.look(ball(), burning);
    for (const int i : {0, 1, 2}) {
        const ObjectId object = must(
            stage.scene.create({.appearance = look, .transform = {.position = {3 * i - 3, 1, 0}}}));
        must(stage.scene.set_values(object, {0.36 * i, 0, 0, 0}));
    }
    stage.lens.style.post.bloom = 0.3F;
    must(stage.scene.set_camera(stage.camera, stage.lens));

    const Snapshot frame = must(stage.preparer.prepare(stage.scene));
    must(stage.renderer.draw(frame, {{stage.camera, stage.screen}}));
    stage.save("dissolve.png");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
