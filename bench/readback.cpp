// Images per second from 64 cameras of 128×128, all drawn and read back in one submission.
//
// The cameras circle a field of 400 boxes and see nearly all of it. The time covers preparing each
// frame, drawing it, and copying every pixel out of the read-backs.

#include <stillframe/base/distribution.hpp>
#include <stillframe/extract/preparer.hpp>
#include <stillframe/resource/pbr.hpp>
#include <stillframe/vulkan/renderer.hpp>

#include <fmt/format.h>

#include <chrono>
#include <numbers>

namespace stillframe::bench {
namespace {

constexpr int camera_count = 64;
constexpr int timed_frames = 10;

struct Trial {
    const char* name;
    vulkan::Channels read;
    std::uint32_t samples = 1;
    std::uint32_t cascades = 0;
};

MeshRef box_mesh() {
    MeshDesc box{.indices = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                             2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6}};
    for (int corner = 0; corner < 8; ++corner) {
        box.positions.push_back(glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5F);
    }
    return must(Mesh::create(std::move(box)));
}

Scene field_of_boxes() {
    Scene scene;
    const Appearance box{.mesh = must(scene.add_mesh(box_mesh())),
                         .material = must(scene.add_material(
                             must(make_material({.base_color = {0.8F, 0.5F, 0.3F, 1}}))))};
    must(scene.create({box, {.position = {0, -1, 0}, .scale = {100, 1, 100}}}));
    for (int row = 0; row < 20; ++row) {
        for (int column = 0; column < 20; ++column) {
            must(scene.create({.appearance = box,
                               .transform = {{2 * column - 19, 0, 2 * row - 19}},
                               .mobility = Mobility::Still}));
        }
    }
    must(scene.add_light({.shadow_resolution = 256}, look_at({1, 2, 1}, {0, 0, 0})));
    return scene;
}

void circle(Scene& scene, const vulkan::Outputs& outputs, int frame) {
    for (int i = 0; i < camera_count; ++i) {
        const double angle = 2 * std::numbers::pi * i / camera_count + 0.01 * frame;
        const glm::dvec3 eye{40 * std::cos(angle), 15, 40 * std::sin(angle)};
        must(scene.set_transform(outputs[i].camera, look_at(eye, {0, 0, 0})));
    }
}

void copy_pixels(const std::vector<vulkan::Readback>& views, std::vector<std::byte>& batch) {
    batch.clear();
    for (const vulkan::Readback& view : views) {
        for (const std::span<const std::byte> channel :
             {as_bytes(view.rgba), as_bytes(view.depth), as_bytes(view.normals)}) {
            batch.insert(batch.end(), channel.begin(), channel.end());
        }
    }
}

void run_trial(const Trial& trial) {
    Scene scene = field_of_boxes();
    vulkan::Outputs outputs;
    for (int i = 0; i < camera_count; ++i) {
        const Camera lens{.size = {128, 128}, .cascades = {trial.cascades, 70}};
        outputs.push_back({.camera = must(scene.add_camera(lens)), .read = trial.read});
    }
    vulkan::Renderer renderer = must(vulkan::Renderer::create({.samples = trial.samples}));
    Preparer preparer;
    std::vector<std::byte> batch;
    Distribution seconds;
    // The first frame compiles the shaders, and is not timed.
    for (int frame = 0; frame <= timed_frames; ++frame) {
        const auto start = std::chrono::steady_clock::now();
        circle(scene, outputs, frame);
        must(renderer.draw(must(preparer.prepare(scene)), outputs));
        must(renderer.wait_idle());
        copy_pixels(renderer.take_readbacks(), batch);
        const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
        if (frame > 0) {
            seconds.add(took.count());
        }
    }
    fmt::print("{:<32} {:>6.0f} images/s ({:.0f} to {:.0f}) on {}\n", trial.name,
               camera_count / seconds.p50(), camera_count / seconds.max(),
               camera_count / seconds.min(), renderer.device_name());
}

} // namespace
} // namespace stillframe::bench

int main() try {
    using stillframe::bench::run_trial;
    run_trial({"depth", {.depth = true}});
    run_trial({"colour", {.color = true}});
    run_trial({"colour, depth and normals", {.color = true, .depth = true, .normals = true}});
    run_trial({"colour, 4 samples and shadows", {.color = true}, 4, 1});
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
