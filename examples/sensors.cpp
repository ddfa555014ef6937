// A calibrated camera in a world whose up is +Z. It finds a moving sign by its label, and measures
// where it is and how fast it goes.

#include <stillframe/stillframe.hpp>

#include <algorithm>
#include <iostream>

using namespace stillframe;

int main() try {
    Scene scene;
    must(scene.set_sky({.rotation = z_up}));
    const MeshRef triangle = must(Mesh::create({.positions = {{-1, 0, 0}, {1, 0, 0}, {0, 0, 2}}}));
    const ObjectId sign =
        must(scene.create({.appearance = {.mesh = must(scene.add_mesh(triangle)),
                                          .material = must(scene.add_material({}))},
                           .settings = {.user_data = 7}}));

    const Pinhole lens{.fx = 250, .fy = 250, .cx = 159.5F, .cy = 119.5F};
    const CameraId camera = must(scene.add_camera({.projection = lens, .size = {320, 240}},
                                                  look_at({0, -5, 1}, {0, 0, 1}, {0, 0, 1})));

    Preparer preparer;
    vulkan::Renderer renderer = must(vulkan::Renderer::create({.samples = 1}));
    const vulkan::Channels channels{.color = true, .depth = true, .labels = true, .flow = true};
    for (const double time : {0.0, 0.1}) {
        must(scene.set_transform(sign, {.position = {2 * time, 0, 0}}));
        const Snapshot frame = must(preparer.prepare(scene, {.time = time}));
        must(renderer.draw(frame, {{.camera = camera, .read = channels}}));
    }
    must(renderer.wait_idle());
    const vulkan::Readback seen = renderer.take_readbacks().back();

    const auto found = std::ranges::find(seen.labels, 7U);
    if (found == seen.labels.end() || !seen.flow_since) {
        throw std::runtime_error("the sign was not followed");
    }
    const auto i = static_cast<std::size_t>(found - seen.labels.begin());
    const glm::vec3 pixel(i % seen.size.width, i / seen.size.width, 1);
    const glm::dvec3 top = seen.pose.apply(seen.depth[i] * glm::inverse(seen.intrinsics) * pixel);
    const double speed = seen.flow[i].x * seen.depth[i] / lens.fx / (seen.time - *seen.flow_since);
    std::cout << "The sign is " << top.z << " m high, and moves at " << speed << " m/s.\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
