#include "cli/commands.hpp"
#include "cli/signals.hpp"
#include "cli/values.hpp"
#include "viewer/viewer.hpp"

#include <stillframe/gltf/load.hpp>

#include <CLI/CLI.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace stillframe::app {
namespace {

constexpr int failure_status = 1;
constexpr int usage_status = 2;

/// Declares one command's options, under one heading of its help.
class OptionGroup {
public:
    OptionGroup(CLI::App& command, std::string heading)
        : command_(command), heading_(std::move(heading)) {}

    /// `parse` turns the option's text into a `Result` of what `into` takes.
    template <class T, class Parse>
    CLI::Option* value(const std::string& name, const std::string& form, T& into,
                       const Parse& parse, const std::string& help) {
        const auto store = [name, &into,
                            parse = std::decay_t<Parse>(parse)](const std::string& text) {
            auto parsed = parse(text);
            if (!parsed) {
                throw CLI::ValidationError(name, parsed.error().message);
            }
            into = *std::move(parsed);
        };
        return command_.add_option_function<std::string>(name, store, help)
            ->type_name(form)
            ->group(heading_)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    }

    template <class T>
    CLI::Option* text(const std::string& name, const std::string& form, T& into,
                      const std::string& help) {
        const auto not_empty = [](const std::string& given) -> Result<std::string> {
            if (given.empty()) {
                return fail(ErrorCode::InvalidArgument, "it cannot be empty");
            }
            return given;
        };
        return value(name, form, into, not_empty, help);
    }

    /// An option that may be repeated, with one text each time.
    void texts(const std::string& name, const std::string& form, std::vector<std::string>& into,
               const std::string& help) {
        command_.add_option(name, into, help)
            ->type_name(form)
            ->group(heading_)
            ->allow_extra_args(false)
            ->check([](const std::string& given) {
                return std::string(given.empty() ? "it cannot be empty" : "");
            });
    }

    template <class T, class Number>
    void number(const std::string& name, const std::string& form, T& into, Number least,
                Number most, const std::string& help) {
        value(
            name, form, into,
            [=](std::string_view given) { return parse_number(given, least, most); }, help);
    }

    template <class T>
    void choice(const std::string& name, T& into,
                const std::vector<std::pair<std::string, T>>& choices, const std::string& help) {
        std::string form;
        for (const auto& each : choices) {
            form += (form.empty() ? "" : "|") + each.first;
        }
        const auto choose = [=](const std::string& given) -> Result<T> {
            const auto found = std::ranges::find(choices, given, &std::pair<std::string, T>::first);
            if (found == choices.end()) {
                return fail(ErrorCode::InvalidArgument, "expected {}, not \"{}\"", form, given);
            }
            return found->second;
        };
        value(name, form, into, choose, help);
    }

    void files(const std::string& name, std::vector<std::filesystem::path>& into,
               const std::string& help) {
        const auto store = [name, &into](const std::vector<std::string>& given) {
            if (std::ranges::find(given, "") != given.end()) {
                throw CLI::ValidationError(name, "it cannot be empty");
            }
            into.assign(given.begin(), given.end());
        };
        command_.add_option_function<std::vector<std::string>>(name, store, help)
            ->type_name("FILE")
            ->group(heading_);
    }

    void flag(const std::string& name, bool& into, const std::string& help) {
        command_.add_flag(name, into, help)->group(heading_);
    }

private:
    CLI::App& command_;
    std::string heading_;
};

void declare_time(OptionGroup& group, double& time) {
    group.number("--time", "SECONDS", time, -1e9, 1e9, "The moment to show (default 0)");
}

void declare_loading(OptionGroup& group, LoadingOptions& loading) {
    group.value("--root", "DIR", loading.root, parse_folder,
                "Let a model read files in this folder, besides its own");
    group.flag("--allow-outside-files", loading.allow_outside_files, "Let a model read any file");
    group.flag("--allow-heavy-files", loading.allow_heavy_files,
               "Let a small file ask for as much work as a large one");
}

void declare_lighting(CLI::App& command, LightingOptions& lighting) {
    OptionGroup group(command, "Lighting");
    group.text("--environment", "FILE", lighting.environment,
               "An equirectangular .hdr, as the light and the background");
    group.choice("--shadows", lighting.shadows, {{"on", true}, {"off", false}},
                 "Whether lights cast shadows (default on)");
}

void declare_picture(CLI::App& command, PlayOptions& play) {
    OptionGroup picture(command, "Picture");
    picture.text("-o,--output", "PATH", play.output, "A PNG file, or with --frames a folder");
    picture.value("--size", "WxH", play.size, parse_size, "In pixels (default 1280x720)");
    picture.choice("--samples", play.renderer.samples, {{"1", 1}, {"4", 4}},
                   "Multisampling (default 4)");
    picture.choice("--shading", play.style.shading,
                   {{"lit", Shading::Lit},
                    {"lit-per-vertex", Shading::LitPerVertex},
                    {"base-color", Shading::BaseColor},
                    {"normal", Shading::Normal}},
                   "What each pixel shows (default lit)");
    picture.value(
        "--background", "transparent|#RRGGBB", play.style,
        [&play](std::string_view given) { return parse_background(given, play.style); },
        "In place of the sky");
    declare_time(picture, play.time);
    picture.number("--frames", "N", play.frames, 1U, 100'000'000U,
                   "A sequence; without -o, a timing run");
    picture.number("--fps", "N", play.fps, 0.001, 1e6,
                   "Frames in a second of the sequence (default 30)");

    OptionGroup camera(command, "Camera");
    camera.value("--eye", "X,Y,Z", play.eye, parse_point, "Where the camera is");
    camera.value("--target", "X,Y,Z", play.target, parse_point, "What it looks at");
    const auto degrees = [](std::string_view given) {
        return parse_number(given, 0.001F, 179.0F).map([](float angle) {
            return glm::radians(angle);
        });
    };
    camera.value("--fov", "DEGREES", play.fov, degrees, "The vertical angle of view");
}

void declare_engine(CLI::App& command, PlayOptions& play) {
    OptionGroup engine(command, "Engine");
    engine.number("--workers", "N", play.workers, 0U, 1024U,
                  "Threads that help to prepare (default: the other cores)");
    engine.choice("--culling", play.preparer.culling, {{"on", true}, {"off", false}},
                  "Off draws everything in every view");
    engine.choice("--lod", play.preparer.detail,
                  {{"on", DetailPolicy::FinestOfAll}, {"off", DetailPolicy::Off}},
                  "Off always draws the finest level");
    engine.choice("--occlusion", play.preparer.occlusion,
                  {{"off", OcclusionMode::Off},
                   {"exact", OcclusionMode::Exact},
                   {"latent", OcclusionMode::Latent}},
                  "How hidden objects are skipped (default exact)");
    engine.choice("--pipeline", play.pipeline,
                  {{"off", std::nullopt},
                   {"wait", QueuePolicy::Wait},
                   {"replace", QueuePolicy::Replace},
                   {"drop", QueuePolicy::Drop}},
                  "A render thread, and what a full queue does (default off)");
    engine.choice("--upload", play.renderer.upload,
                  {{"wait", UploadPolicy::Wait},
                   {"grow", UploadPolicy::Grow},
                   {"reuse", UploadPolicy::Reuse}},
                  "What a refused upload does (default wait)");
    const auto milliseconds = [](std::string_view given) {
        return parse_number(given, 0, 60'000).map([](int count) {
            return std::chrono::milliseconds(count);
        });
    };
    engine.value("--device-delay", "MS", play.renderer.device_delay, milliseconds,
                 "Hold back each submission");
    engine.text("--device", "NAME", play.renderer.device.name,
                "Which Vulkan device, by name or index");

    OptionGroup report(command, "Reports");
    report.value("--pick", "X,Y", play.pick, parse_pixel, "Print what lies under that pixel");
    report.text("--stats", "FILE", play.stats, "Write the run's figures as JSON");
    report.flag("--validate", play.renderer.device.validate,
                "Fail on any message from Vulkan's validation layer");
}

OptionGroup declare_model(CLI::App& command, ModelOptions& model) {
    OptionGroup group(command, "Model");
    group.text("file", "FILE", model.file, "A glTF or GLB file")->required();
    group.text("--scene", "NAME|INDEX", model.scene, "In place of the file's default scene");
    group.texts("--animation", "NAME|INDEX", model.animations,
                "Repeat it to play clips together. Without one, the model is at rest");
    group.text("--variant", "NAME|INDEX", model.variant, "One of the file's material variants");
    declare_loading(group, model.loading);
    return group;
}

CLI::App& declare_render(CLI::App& program, RenderOptions& options) {
    CLI::App& command = *program.add_subcommand("render", "Draw a glTF or GLB file");
    OptionGroup model = declare_model(command, options.model);
    declare_lighting(command, options.model.lighting);
    declare_picture(command, options.play);
    declare_engine(command, options.play);
    OptionGroup sensors(command, "Sensors");
    sensors.text("--depth", "PATH", options.play.depth,
                 "Metres along the camera's axis: a .npy file, or with --frames a folder");
    sensors.text("--objects", "PATH", options.play.objects,
                 "The part under each pixel: a .npy file, or with --frames a folder");
    sensors.text("--matrices", "FILE", options.play.matrices,
                 "Each frame's intrinsics and pose, as JSON");
    model.text("--camera", "NAME|INDEX", options.camera, "One of the file's own cameras")
        ->excludes("--eye", "--target");
    return command;
}

CLI::App& declare_info(CLI::App& program, InfoOptions& options) {
    CLI::App& command = *program.add_subcommand("info", "Say what a glTF or GLB file holds");
    OptionGroup model = declare_model(command, options.model);
    declare_time(model, options.time);
    OptionGroup(command, "Reports").flag("--json", options.json, "Print JSON");
    return command;
}

void declare_town(OptionGroup& town, TownSettings& settings) {
    town.number("--seed", "N", settings.seed, std::uint64_t{0},
                std::numeric_limits<std::uint64_t>::max(),
                fmt::format("Which town (default {})", settings.seed));
    town.number("--blocks", "N", settings.blocks, 1, 100,
                fmt::format("Along each side (default {})", settings.blocks));
    town.number("--walkers", "N", settings.walkers, 0U, 1'000'000U,
                fmt::format("How many people (default {})", settings.walkers));
}

CLI::App& declare_demo(CLI::App& program, DemoOptions& options) {
    CLI::App& command = *program.add_subcommand("demo", "Draw the built-in town");
    OptionGroup town(command, "Town");
    town.choice("--path", options.path,
                {{"street", Path::Street}, {"aerial", Path::Aerial}, {"cuts", Path::Cuts}},
                "How the camera moves (default street)");
    declare_town(town, options.town);
    town.number("--rebuild", "N", options.rebuild, 0U, 1'000'000U,
                "Buildings to destroy and remake in each frame");
    town.value("--origin", "X,Y,Z", options.town.origin, parse_point,
               "Move the town and the camera together");
    town.files("--building", options.buildings, "Build with this model; may be repeated");
    town.files("--walker", options.walkers, "People the town with this model; may be repeated");
    declare_loading(town, options.loading);
    declare_lighting(command, options.lighting);
    declare_picture(command, options.play);
    declare_engine(command, options.play);
    return command;
}

CLI::App& declare_view(CLI::App& program, ViewOptions& options) {
    CLI::App& command = *program.add_subcommand("view", "Open a window on a file, or on the town");
    PlayOptions& play = options.play;
    declare_model(command, options.model);
    OptionGroup town(command, "Town");
    declare_town(town, options.town);
    command.get_option("file")->required(false)->excludes("--seed", "--blocks", "--walkers");
    declare_lighting(command, options.model.lighting);
    for (const char* name : {"--scene", "--variant", "--environment", "--shadows"}) {
        command.get_option(name)->needs("file");
    }
    command.get_option("--animation")
        ->needs("file")
        ->description("Repeat it to play clips together (default 0)");

    OptionGroup window(command, "Window");
    window.value("--size", "WxH", play.size, parse_size, "To open at (default 1280x800)");
    window.choice("--samples", play.renderer.samples, {{"1", 1}, {"4", 4}},
                  "Multisampling (default 4)");
    declare_time(window, play.time);
    window.number("--frames", "N", play.frames, 1U, 100'000'000U, "Close after this many");
    window.flag("--low-power", play.renderer.device.low_power,
                "Take an integrated GPU before a discrete one");
    window.flag("--mute", options.muted, "Start with the sound off");

    declare_engine(command, play);
    for (const char* name : {"--pick", "--stats", "--pipeline"}) {
        command.remove_option(command.get_option(name));
    }
    OptionGroup(command, "Engine")
        .choice("--pipeline", play.pipeline,
                {{"wait", QueuePolicy::Wait},
                 {"replace", QueuePolicy::Replace},
                 {"drop", QueuePolicy::Drop}},
                "What a full queue of frames does (default wait)");
    return command;
}

int complain(std::string_view message, int status) {
    std::fprintf(stderr, "stillframe: %s\n", gltf::printable(message).c_str());
    return status;
}

int run_program(int argc, char** argv) {
    CLI::App program("Draws glTF files and a built-in town through sealed frames.", "stillframe");
    program.set_version_flag("--version", "stillframe " STILLFRAME_VERSION);
    program.require_subcommand(0, 1);
    RenderOptions render;
    DemoOptions demo;
    InfoOptions info;
    ViewOptions view;
    Result<> result = fail(ErrorCode::InvalidArgument, "name a command; --help lists them");
    declare_render(program, render).callback([&] { result = run_render(render); });
    declare_demo(program, demo).callback([&] { result = run_demo(demo); });
    declare_info(program, info).callback([&] { result = run_info(info); });
    declare_view(program, view).callback([&] {
        // A window has nothing to lose, unless it owes a verdict. It then closes in its own time.
        view.play.renderer.device.validate ? release_signals() : count_signals_as_success();
        result = run_view(view);
    });
    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& help) {
        result = {};
        program.exit(help);
    } catch (const CLI::ParseError& error) {
        return complain(error.what(), usage_status);
    }
    if (!result) {
        return complain(result.error().message,
                        program.get_subcommands().empty() ? usage_status : failure_status);
    }
    const bool printed = std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
    return printed ? 0 : complain("cannot write to standard output", failure_status);
}

} // namespace
} // namespace stillframe::app

int main(int argc, char** argv) {
    using namespace stillframe::app;
    handle_signals();
    try {
        return run_program(argc, argv);
    } catch (const std::bad_alloc&) {
        return complain("out of memory", failure_status);
    } catch (const std::exception& error) {
        return complain(error.what(), failure_status);
    }
}
