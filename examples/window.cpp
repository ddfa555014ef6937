#include <stillframe/stillframe.hpp>
#include <stillframe/vulkan/swapchain.hpp>

#include <SDL.h>
#include <SDL_vulkan.h>

using namespace stillframe;

int main(int argc, char** argv) try {
    const char* file = argc == 2 ? argv[1] : throw std::runtime_error("usage: window MODEL");
    const ModelRef model = must(gltf::load(file)).model;
    const auto [center, radius] = Sphere::around(must(posed_bounds(*model)));

    Scene scene;
    const ObjectId turntable = must(scene.create({}));
    must(scene.set_parent(must(scene.spawn(model, {.position = -center})), turntable));
    must(scene.add_light({.kind = LightKind::Directional}, look_at({-1, 3, 3}, {0, 0, 0})));
    Camera lens{.projection = Perspective{.vertical_fov = 0.6F, .near_plane = float(radius)},
                .cascades = {.count = 1, .distance = float(5 * radius)}};
    const CameraId camera = must(scene.add_camera(lens, look_at({0, radius, 3.5 * radius}, {})));

    const auto flags = SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE;
    SDL_Window* window = SDL_CreateWindow("Spinning", 100, 100, 960, 720, flags);
    const vulkan::HostWindow host{std::bind_front(SDL_Vulkan_CreateSurface, window)};
    vulkan::Swapchain swapchain = must(vulkan::Swapchain::create(host));
    Preparer preparer;
    for (int width = 0, height = 0; !SDL_QuitRequested();) {
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT); // A game would read them.
        SDL_Vulkan_GetDrawableSize(window, &width, &height);
        lens.size = swapchain.resize({unsigned(width), unsigned(height)});
        must(scene.set_camera(camera, lens));
        const glm::quat turn = glm::angleAxis(float(SDL_GetTicks()) / 1000, glm::vec3{0, 1, 0});
        must(scene.set_transform(turntable, {.rotation = turn}));
        must(swapchain.draw(must(preparer.prepare(scene)), {{camera, swapchain.target()}}));
    }
} catch (const std::exception& error) {
    SDL_Log("%s", error.what());
    return 1;
}
