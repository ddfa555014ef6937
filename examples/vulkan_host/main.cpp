// An engine that owns its Vulkan instance, device, queue and target image. Stillframe draws a
// spinning red pyramid into that image, and the engine draws a reticle over it.

#include "reticle.hpp"

#include <stillframe/extract/preparer.hpp>
#include <stillframe/resource/pbr.hpp>

namespace {

constexpr Extent size{Canvas::side, Canvas::side};

ObjectId add_pyramid(Scene& scene) {
    const MeshRef mesh = must(
        Mesh::create({.positions = {{0, 1, 0}, {-1, -1, 1}, {1, -1, 1}, {1, -1, -1}, {-1, -1, -1}},
                      .indices = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1}}));
    const Material red = must(make_material({.base_color = {0.8F, 0.03F, 0.02F, 1}}));
    return must(scene.create({.appearance = {.mesh = must(scene.add_mesh(mesh)),
                                             .material = must(scene.add_material(red))}}));
}

/// Whether `ours` is Stillframe's own picture of the pyramid, with a reticle and no other change.
bool is_overlaid(std::span<const std::uint8_t> ours, std::span<const std::uint8_t> plain) {
    int reticle = 0;
    int pyramid = 0;
    int wrong = 0;
    for (std::size_t at = 0; at < plain.size(); at += 4) {
        const glm::ivec3 got{ours[at], ours[at + 1], ours[at + 2]};
        const glm::ivec3 error =
            glm::abs(got - glm::ivec3{plain[at], plain[at + 1], plain[at + 2]});
        if (got == glm::ivec3{0, 255, 0}) {
            ++reticle;
        } else if (std::max({error.r, error.g, error.b}) > 1) {
            ++wrong;
        } else if (got.r > 2 * got.g) {
            ++pyramid;
        }
    }
    std::cout << "pixels: " << pyramid << " pyramid, " << reticle << " reticle, " << wrong
              << " wrong\n";
    return pyramid > 5'000 && reticle > 900 && reticle < 1'200 && wrong == 0;
}

bool draw_and_check() {
    const Gpu gpu;
    const Canvas canvas{gpu};
    const Reticle reticle(gpu, canvas);

    // Declared after what it borrows, so that it goes first.
    vulkan::Renderer renderer = must(vulkan::adopt_device({.instance = *gpu.instance,
                                                           .physical_device = *gpu.physical,
                                                           .device = *gpu.device,
                                                           .queue = *gpu.queue,
                                                           .queue_family = gpu.family}));
    const vulkan::ImageRef target =
        must(vulkan::wrap_image(renderer, {.image = *canvas.image,
                                           .view = *canvas.view,
                                           .format = VkFormat(Canvas::format),
                                           .size = size}));

    Scene scene;
    const ObjectId pyramid = add_pyramid(scene);
    must(scene.add_light({}, look_at({-1, 2, 2}, {0, 0, 0})));
    const CameraId camera = must(scene.add_camera({.size = size}, look_at({0, 1, 3.5}, {0, 0, 0})));

    Preparer preparer;
    for (const float angle : {0.1F, 0.2F, 0.3F, 0.4F, 0.5F}) {
        must(scene.set_transform(pyramid, {.rotation = glm::angleAxis(angle, glm::vec3{0, 1, 0})}));
        must(renderer.draw(must(preparer.prepare(scene)), {{.camera = camera, .target = target}}));
        gpu.submit(reticle.commands());
    }
    const std::vector<std::uint8_t> pixels = canvas.read();
    return is_overlaid(pixels, must(renderer.render(must(preparer.prepare(scene)))).rgba);
}

} // namespace

int main() try {
    // The messages are counted once the device has gone, since that is when leaks are reported.
    return draw_and_check() && validation_messages == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
