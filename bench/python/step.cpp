// The C++ side of step.py, which starts it with a count of cameras and their width and height.
//
// For each step it reads the transforms of the boxes and then of the cameras, as ten doubles each.
// It answers with the seconds of CPU time and of wall time that the step took, and with the pixels.

#include <stillframe/extract/preparer.hpp>
#include <stillframe/vulkan/renderer.hpp>

#include <array>
#include <chrono>
#include <ctime>
#include <iostream>
#include <string>

namespace stillframe::bench {
namespace {

constexpr std::uint32_t box_count = 401;

ModelRef box_model() {
    MeshDesc box{.indices = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                             2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6}};
    for (int corner = 0; corner < 8; ++corner) {
        box.positions.push_back(glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5F);
    }
    return must(Model::create({.parts = {{.mesh = must(Mesh::create(std::move(box)))}}}));
}

bool read_transforms(std::vector<Transform>& transforms) {
    for (Transform& transform : transforms) {
        std::array<double, 10> row{};
        std::cin.read(reinterpret_cast<char*>(row.data()), sizeof(row));
        transform = {{row[0], row[1], row[2]},
                     glm::quat(glm::qua<double>(row[6], row[3], row[4], row[5])),
                     {row[7], row[8], row[9]}};
    }
    return std::cin.good();
}

template <class T>
void write_bytes(const std::vector<T>& values) {
    std::cout.write(reinterpret_cast<const char*>(values.data()),
                    static_cast<std::streamsize>(values.size() * sizeof(T)));
}

void serve_steps(std::uint32_t cameras, Extent size) {
    Scene scene;
    std::vector<ObjectId> moved(box_count);
    must(scene.create(std::vector(box_count, ObjectDesc{{box_model()}}), moved));
    must(scene.add_light({.casts_shadows = false}, {.rotation = {0.8F, -0.6F, 0, 0}}));
    vulkan::Outputs outputs;
    for (std::uint32_t i = 0; i < cameras; ++i) {
        outputs.push_back({.camera = must(scene.add_camera({.size = size})),
                           .read = {.color = true, .depth = true}});
        moved.push_back(outputs.back().camera);
    }
    vulkan::Renderer renderer = must(vulkan::Renderer::create({.samples = 1}));
    Preparer preparer;
    std::vector<Transform> transforms(moved.size());
    std::vector<std::uint8_t> color;
    std::vector<float> depth;

    while (read_transforms(transforms)) {
        const std::clock_t cpu_start = std::clock();
        const auto start = std::chrono::steady_clock::now();
        must(scene.set_transforms(moved, transforms));
        must(renderer.draw(must(preparer.prepare(scene)), outputs));
        must(renderer.wait_idle());
        color.clear();
        depth.clear();
        for (const vulkan::Readback& view : renderer.take_readbacks()) {
            color.insert(color.end(), view.rgba.begin(), view.rgba.end());
            depth.insert(depth.end(), view.depth.begin(), view.depth.end());
        }
        const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
        const double cpu = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;

        write_bytes(std::vector{cpu, wall.count()});
        write_bytes(color);
        write_bytes(depth);
        std::cout.flush();
    }
}

} // namespace
} // namespace stillframe::bench

int main(int argc, char** argv) try {
    if (argc != 4) {
        throw std::runtime_error("this program is run by bench/python/step.py");
    }
    const auto number = [&](int i) { return static_cast<std::uint32_t>(std::stoul(argv[i])); };
    stillframe::bench::serve_steps(number(1), {number(2), number(3)});
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
