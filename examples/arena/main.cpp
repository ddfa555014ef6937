// A third-person game. Defeat thirty enemies to open the door, and then leave by it.

#include "game.hpp"

#include <stillframe/publish/frame_queue.hpp>
#include <stillframe/vulkan/swapchain.hpp>

#include <CLI/CLI.hpp>
#include <SDL.h>
#include <SDL_vulkan.h>
#include <fmt/format.h>
#include <stb_image_write.h>

#include <future>
#include <thread>

using namespace stillframe;

namespace {

using Frame = std::pair<FrameRequest, vulkan::Outputs>;

/// Prepares the frames that `next` gives, while a render thread draws them and then calls `drawn`.
template <class Screen>
void play(arena::Game& game, Screen& screen, vulkan::Renderer& renderer,
          const std::function<std::optional<Frame>()>& next, const std::function<void()>& drawn) {
    Preparer preparer;
    const vulkan::Outputs trial = game.outputs({64, 64}, must(renderer.create_image({64, 64})));
    must(renderer.warm_up(must(preparer.prepare(game.scene, {.whole_scene = true})), trial));

    Publisher publisher(preparer.id(), screen);
    FrameQueue queue(publisher);
    std::packaged_task<void(std::stop_token)> render([&](const std::stop_token& stop) {
        queue.publish_all(stop, [&](const Outcome& outcome) {
            if (outcome.error && outcome.error->code != ErrorCode::StaleTarget) {
                throw std::runtime_error(outcome.error->message);
            }
            drawn();
        });
    });
    std::future rendered = render.get_future();
    std::jthread render_thread(std::move(render));
    while (const std::optional<Frame> frame = next()) {
        if (!queue.push(must(preparer.prepare(game.scene, frame->first)), frame->second)) {
            break;
        }
    }
    render_thread.request_stop();
    rendered.get();
}

void play_in_a_window(arena::Game& game, Extent size) {
    const std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window(
        SDL_CreateWindow("Arena", 0, 0, int(size.width), int(size.height),
                         SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE),
        SDL_DestroyWindow);
    SDL_Window* opened = window ? window.get() : throw std::runtime_error(SDL_GetError());
    auto swapchain =
        must(vulkan::Swapchain::create({std::bind_front(SDL_Vulkan_CreateSurface, opened)}));
    const Uint8* keys = SDL_GetKeyboardState(nullptr);
    const auto next = [&, then = SDL_GetTicks64()]() mutable -> std::optional<Frame> {
        if (SDL_QuitRequested() || keys[SDL_SCANCODE_ESCAPE] != 0) {
            return std::nullopt;
        }
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
        const arena::Input input{float(keys[SDL_SCANCODE_W] - keys[SDL_SCANCODE_S]),
                                 float(keys[SDL_SCANCODE_A] - keys[SDL_SCANCODE_D]),
                                 keys[SDL_SCANCODE_SPACE] != 0};
        glm::ivec2 pixels;
        SDL_Vulkan_GetDrawableSize(opened, &pixels.x, &pixels.y);
        const Extent shown = swapchain.resize({unsigned(pixels.x), unsigned(pixels.y)});
        size = shown.width > 0 && shown.height > 0 ? shown : size; // It may be minimised.
        const Uint64 before = std::exchange(then, SDL_GetTicks64());
        return Frame{game.advance(std::min(double(then - before) / 1000, 0.25), input),
                     game.outputs(size, swapchain.target())};
    };
    play(game, swapchain, swapchain.renderer(), next, [] {});
}

void play_by_itself(arena::Game& game, Extent size, int frames, double fps,
                    const std::string& folder) {
    std::filesystem::create_directories(folder);
    vulkan::Renderer renderer = must(vulkan::Renderer::create());
    const vulkan::ImageRef image = must(renderer.create_image(size));
    const auto next = [&] {
        return frames-- > 0 ? std::optional(Frame{game.advance(1 / fps), game.outputs(size, image)})
                            : std::nullopt;
    };
    play(game, renderer, renderer, next, [&, number = 0]() mutable {
        const std::string file = fmt::format("{}/{:04}.png", folder, number++);
        const vulkan::Picture picture = must(renderer.read(image));
        if (stbi_write_png(file.c_str(), int(size.width), int(size.height), 4, picture.rgba.data(),
                           0) == 0) {
            throw std::runtime_error("cannot write " + file);
        }
    });
}

} // namespace

int main(int argc, char** argv) try {
    int frames = 0;
    double fps = 30;
    unsigned height = 540;
    std::string folder;
    CLI::App app("W and S run, A and D turn, Space swings the sword, and Escape quits.");
    auto* output = app.add_option("-o", folder, "The folder for those frames");
    auto* count = app.add_option("--frames", frames, "Play this many by itself, with no display");
    output->needs(count->needs(output)->check(CLI::Range(1, 1'000'000)));
    app.add_option("--fps", fps, "How many of them make a second")->check(CLI::Range(0.01, 1000.0));
    app.add_option("--height", height, "Of the picture, in pixels")->check(CLI::Range(16, 4320));
    CLI11_PARSE(app, argc, argv);

    arena::Game game;
    const Extent size{height * 16 / 9, height};
    frames > 0 ? play_by_itself(game, size, frames, fps, folder) : play_in_a_window(game, size);
    fmt::print("Escapes: {}. Defeated in the last round: {}.\n", game.escapes, game.defeated);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
