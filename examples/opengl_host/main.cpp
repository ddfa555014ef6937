// An engine with its own OpenGL renderer and its own threads, which takes only stillframe::core.
// A red door hides a golden ball, so the device skips the ball. In the very frame that the door
// opens, the ball is there.

#include "renderer.hpp"
#include "thread_pool.hpp"

#include <stillframe/extract/preparer.hpp>

#include <cmath>
#include <iostream>
#include <numbers>

namespace {

constexpr int floor_side = 40;

std::vector<glm::vec3> ball_triangles() {
    constexpr int rings = 32;
    constexpr float step = std::numbers::pi_v<float> / rings;
    std::vector<glm::vec3> triangles;
    for (int quad = 0; quad < 2 * rings * rings; ++quad) {
        for (const int corner : {0, 1, 3, 0, 3, 2}) {
            const int ring = quad % rings + corner / 2;
            const int spoke = quad / rings + corner % 2;
            const float down = step * float(ring);
            const float around = step * float(spoke);
            triangles.emplace_back(std::sin(down) * std::cos(around), std::cos(down),
                                   std::sin(down) * std::sin(around));
        }
    }
    return triangles;
}

Transform door_at(double x) {
    return {.position = {x - 2, 0, 3}, .scale = {4, 4, 0.2F}};
}

struct Hall {
    explicit Hall(GlRenderer& renderer) : ball(renderer.make_mesh(ball_triangles())) {
        const auto painted = [&](const MeshRef& mesh, glm::vec3 color) {
            Material paint(renderer.paint());
            must(paint.set("color", color));
            return Appearance{.mesh = must(scene.add_mesh(mesh)),
                              .material = must(scene.add_material(paint))};
        };
        must(scene.create({painted(ball, {1, 0.8F, 0}), {.position = {0, 2, 0}}}));
        door = must(scene.create({painted(renderer.cube(), {1, 0, 0}), door_at(0)}));
        const std::vector<ObjectDesc> floor(tiles.size(),
                                            {painted(renderer.cube(), {0.4F, 0.6F, 0.8F})});
        must(scene.create(floor, tiles));
        camera = must(scene.add_camera({.size = GlRenderer::size}, look_at({0, 3, 12}, {0, 2, 0})));
    }

    void ripple(double time) {
        std::vector<Transform> places;
        for (int z = -floor_side / 2; z < floor_side / 2; ++z) {
            for (int x = -floor_side / 2; x < floor_side / 2; ++x) {
                const double wave = 0.3 * std::sin(std::hypot(x, z) - time);
                places.push_back({.position = {x, wave - 1.3, z}, .scale = glm::vec3{0.9F}});
            }
        }
        must(scene.set_transforms(tiles, places));
    }

    Scene scene;
    MeshRef ball;
    ObjectId door;
    CameraId camera;
    std::vector<ObjectId> tiles = std::vector<ObjectId>(floor_side * floor_side);
};

void expect(bool holds, const char* what) {
    if (!holds) {
        throw std::runtime_error(std::string("not so: ") + what);
    }
    std::cout << what << '\n';
}

} // namespace

int main() try {
    ThreadPool pool(3);
    PoolExecutor executor(pool.size(), [&](std::function<void()> job) {
        pool.post(std::move(job));
        return true;
    });
    Preparer preparer({.executor = &executor,
                       .min_task_nanoseconds = 1'000, // Or so small a scene would use no workers.
                       .clip_space = GlRenderer::clip_space});
    GlRenderer renderer;
    Hall hall(renderer);

    std::size_t tasks = 0;
    for (int step = 0; step < 20; ++step) {
        hall.ripple(step * 0.1);
        const Snapshot frame = must(preparer.prepare(hall.scene));
        renderer.draw(frame);
        tasks += frame.figures().tasks;
    }
    expect(tasks > 0, "the host's threads helped to prepare the frames");

    // Checks the latest frame against one that leaves nothing out, and gives what the device drew.
    Preparer plain({.culling = false, .clip_space = GlRenderer::clip_space});
    const auto inspect = [&] {
        const std::vector<Pixel> picture = renderer.finish();
        renderer.draw(must(plain.prepare(hall.scene)));
        expect(picture == renderer.finish(), "the picture is the one with no culling at all");
        preparer.drain_feedback(hall.scene);
        return std::pair{picture[(picture.size() + GlRenderer::size.width) / 2],
                         preparer.device_figures(hall.camera).value().latest.triangles};
    };
    const auto [shut_center, shut_triangles] = inspect();
    expect(shut_center[0] > 100 && shut_center[1] == 0, "the red door is in the middle");

    must(hall.scene.set_transform(hall.door, door_at(4)));
    renderer.draw(must(preparer.prepare(hall.scene)));
    const auto [open_center, open_triangles] = inspect();
    expect(open_center[1] > 100 && open_center[2] == 0, "the golden ball shows as the door opens");
    expect(open_triangles == shut_triangles + hall.ball->triangle_count(),
           "until then the device skipped every triangle of it");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
