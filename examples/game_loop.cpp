// A fixed-step loop: move, animate, recolour, and seal frames that blend between the steps.

#include <stillframe/extract/preparer.hpp>

#include <cmath>
#include <iostream>

using namespace stillframe;

namespace {

/// A flag on one joint, with a clip that raises it two metres in a second. Most models come from
/// `gltf::load` instead.
ModelRef make_flag() {
    const MeshRef cloth = must(Mesh::create({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}));
    const Channel rise{.times = {0, 1}, .values = {0, 0, 0, 0, 2, 0}};
    ModelDesc flag{.joints = {{.name = "halyard"}}};
    flag.parts.push_back({.mesh = cloth, .mount = {.joint = 0}});
    flag.clips.push_back(must(Clip::create({"raise", {rise}})));
    return must(Model::create(std::move(flag)));
}

} // namespace

int main() try {
    Scene scene;
    Preparer preparer;
    const ModelRef model = make_flag();
    const std::uint32_t raise = must(model->find_clip("raise"));
    const ObjectId flag = must(scene.spawn(model));
    must(scene.set_animation(flag, {.playing = {raise, 0.0}}));
    must(scene.add_camera({}, look_at({0, 1, 8}, {0, 1, 0})));

    constexpr double step = 0.1;
    double simulated = 0.0;
    for (int frame = 1; frame <= 30; ++frame) {
        const double now = frame / 60.0;
        while (simulated < now) {
            simulated += step;
            must(scene.begin_step());
            must(scene.set_transform(flag, {.position = {simulated, 0, 0}}));
            must(scene.set_animation(flag, {.playing = {raise, simulated}}));
            must(scene.set_parameter(must(scene.material_of(flag)), "base_color",
                                     glm::vec4{1, simulated, 0, 1}));
        }
        const auto blend = static_cast<float>(1.0 - (simulated - now) / step);
        const Snapshot snapshot = must(preparer.prepare(scene, {.time = now, .blend = blend}));

        // Ten steps a second, and yet every frame shows the flag where it is at that moment.
        const glm::dvec3 shown =
            snapshot.cameras()[0].origin + glm::dvec3(snapshot.transforms()[0].translation());
        if (glm::distance(shown, {now, 2 * now, 0}) > 1e-4) {
            throw std::runtime_error("the flag is not where it should be");
        }
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
