// A knight who runs about a floor: W runs, and A and D turn.

#include <stillframe/stillframe.hpp>
#include <stillframe/vulkan/swapchain.hpp>

#include <SDL.h>
#include <SDL_vulkan.h>

#include <algorithm>

using namespace stillframe;

constexpr double step_seconds = 1.0 / 30;

struct Player {
    ObjectId object;
    Transform transform;
    Animation animation;
};

Player add_player(Scene& scene, const char* file) {
    const ModelRef model = must(gltf::load(file)).model;
    const ObjectId object = must(scene.spawn(model));
    must(scene.set_tint(object, {1, 0.1, 1, 1}));
    return {.object = object, .animation = {.fading_in = {must(model->find_clip("run"))}}};
}

void add_floor(Scene& scene) {
    const MeshRef square =
        must(Mesh::create({.positions = {{-9, 0, -9}, {9, 0, -9}, {-9, 0, 9}, {9, 0, 9}},
                           .indices = {0, 2, 1, 1, 2, 3}}));
    const Material grass = must(make_material({.base_color = {0.1, 0.25, 0.05, 1}}));
    must(scene.create({.appearance = {.mesh = must(scene.add_mesh(square)),
                                      .material = must(scene.add_material(grass))},
                       .mobility = Mobility::Still}));
}

void step(Scene& scene, Player& player) {
    const Uint8* keys = SDL_GetKeyboardState(nullptr);
    const auto turn = float((keys[SDL_SCANCODE_A] - keys[SDL_SCANCODE_D]) * 3 * step_seconds);
    const auto run = float(keys[SDL_SCANCODE_W]);

    player.transform.rotation *= glm::angleAxis(turn, glm::vec3{0, 1, 0});
    const glm::dvec3 velocity = player.transform.rotation * glm::vec3{0, 0, -4 * run};
    const glm::dvec3 position = player.transform.position + velocity * step_seconds;
    player.transform.position = glm::clamp(position, -9.0, 9.0); // Stay on the floor.
    player.animation.fading_in.time += step_seconds;
    player.animation.fade = glm::mix(player.animation.fade, run, 0.3F);

    must(scene.begin_step());
    must(scene.set_transform(player.object, player.transform));
    must(scene.set_animation(player.object, player.animation));
}

int main(int argc, char** argv) try {
    const char* file =
        argc == 2 ? argv[1] : throw std::runtime_error("usage: character knight.gltf");
    Scene scene;
    Player player = add_player(scene, file);
    add_floor(scene);
    must(scene.add_light({}, look_at({-2, 4, 3}, {0, 0, 0})));
    Camera lens{.cascades = {.count = 2, .distance = 30}};
    const CameraId camera = must(scene.add_camera(lens, look_at({0, 4, 7}, {0, 1.2, 0})));

    const auto flags = SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE;
    SDL_Window* window = SDL_CreateWindow("Character", 100, 100, 960, 720, flags);
    const vulkan::HostWindow host{std::bind_front(SDL_Vulkan_CreateSurface, window)};
    vulkan::Swapchain swapchain = must(vulkan::Swapchain::create(host));
    Preparer preparer;

    double simulated = 0;
    for (int width = 0, height = 0; !SDL_QuitRequested();) {
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
        SDL_Vulkan_GetDrawableSize(window, &width, &height);
        lens.size = swapchain.resize({unsigned(width), unsigned(height)});
        must(scene.set_camera(camera, lens));

        const double now = double(SDL_GetTicks64()) / 1000;
        for (; simulated < now; simulated += step_seconds) {
            step(scene, player);
        }
        const float blend = std::max(float(1 - (simulated - now) / step_seconds), 0.0F);
        const Snapshot frame = must(preparer.prepare(scene, {.time = now, .blend = blend}));
        must(swapchain.draw(frame, {{.camera = camera, .target = swapchain.target()}}));
    }
} catch (const std::exception& error) {
    SDL_Log("%s", error.what());
    return 1;
}
