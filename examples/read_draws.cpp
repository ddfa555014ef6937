// Builds a small scene, seals it, and reads the draws that a renderer would issue.

#include <stillframe/stillframe.hpp>

#include <iostream>
#include <sstream>

using namespace stillframe;

Scene build_yard() {
    Scene scene;
    // The library needs no vertices: a mesh can be your own handle and a box.
    const auto add_mesh = [&](const char* name, std::uint64_t handle) {
        const Box bounds{{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};
        return must(scene.add_mesh(must(Mesh::from_host({name, handle, bounds}))));
    };
    const MeshId crate = add_mesh("crate", 1);
    const MeshId bottle = add_mesh("bottle", 2);
    const MeshId window = add_mesh("window", 3);

    const MaterialId wood = must(scene.add_material(must(make_material({}))));
    const MaterialId glass =
        must(scene.add_material(must(make_material({.surface = {AlphaMode::Blend}}))));

    const auto place = [&](std::uint64_t entity, MeshId mesh, MaterialId material, glm::dvec3 at) {
        must(scene.create({.appearance = {.mesh = mesh, .material = material},
                           .transform = {.position = at},
                           .settings = {.user_data = entity}}));
    };
    place(10, crate, wood, {-2, 0, -6});
    place(11, bottle, glass, {0, 0, -3});
    place(12, crate, wood, {2, 0, -6});
    place(13, window, glass, {0, 0, -9});
    place(14, crate, wood, {0, 0, 6}); // Behind the camera.

    must(scene.add_camera({}, look_at({0, 0, 0}, {0, 0, -1})));
    return scene;
}

int main() {
    Scene scene = build_yard();
    Preparer preparer;
    const Snapshot frame = must(preparer.prepare(scene));
    must(scene.clear()); // Nothing that happens to the scene can reach a sealed frame.

    std::ostringstream listing;
    const View& view = frame.cameras().front();
    for (const Slice<Draw> pass : {view.opaque, view.deferred, view.blended}) {
        for (const Draw& draw : frame[pass]) {
            listing << frame.meshes()[draw.mesh]->desc().name << ':';
            for (const std::uint32_t i : frame.instances_of(draw)) {
                const glm::dvec3 at = view.origin + glm::dvec3(frame.transforms()[i].translation());
                listing << " #" << frame.instances()[i].user_data << " at z=" << at.z;
            }
            listing << '\n';
        }
    }
    std::cout << listing.str();

    // The two crates in view are one instanced draw, and the glass goes from back to front.
    const std::string expected = "crate: #10 at z=-6 #12 at z=-6\n"
                                 "window: #13 at z=-9\n"
                                 "bottle: #11 at z=-3\n";
    return listing.str() == expected ? 0 : 1;
}
