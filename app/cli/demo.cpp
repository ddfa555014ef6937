#include "cli/commands.hpp"

#include "cli/model_file.hpp"
#include "cli/show.hpp"
#include "common/fail.hpp"
#include "town/guests.hpp"

#include <algorithm>
#include <cmath>

namespace stillframe::app {
namespace {

constexpr double frames_per_cut = 10;

template <class Guest>
Result<> invite(std::vector<Guest>& guests, const std::vector<std::filesystem::path>& files,
                Result<Guest> (*fit)(const ModelRef&), DemoOptions& options) {
    for (const std::filesystem::path& path : files) {
        const auto file = open_model({.file = path, .loading = options.loading});
        STILLFRAME_TRY(file);
        std::ranges::copy(file->sources, std::back_inserter(options.play.inputs));
        auto guest = fit(file->asset.model);
        if (!guest) {
            return fail_in(guest.error(), "{}", path.string());
        }
        guests.push_back(*std::move(guest));
    }
    return {};
}

Camera town_lens(const Town& town, const DemoOptions& options) {
    Camera lens = town.camera(options.play.eye ? Path::Street : options.path);
    if (options.play.eye) {
        // From higher up, the ground that is seen lies farther off.
        lens.cascades.distance += 4 * static_cast<float>(std::abs(options.play.eye->y));
    }
    if (options.play.fov) {
        std::get<Perspective>(lens.projection).vertical_fov = *options.play.fov;
    }
    // The sun is the town's only light.
    if (!options.lighting.shadows) {
        lens.cascades.count = 0;
    }
    return lens;
}

Result<> move_town_camera(Show& show, const Town& town, const DemoOptions& options,
                          std::int64_t frame) {
    const PlayOptions& play = options.play;
    const auto shot_of = [&](std::int64_t index) {
        return town.shot(options.path, play.time_of(index), play.fps / frames_per_cut);
    };
    const Shot shot = shot_of(frame);
    const auto view = aimed(shot.transform, play, options.town.origin, options.town.origin);
    STILLFRAME_TRY(view);
    const bool cut = !play.eye && shot.take != shot_of(frame - 1).take;
    return cut ? show.scene.teleport(show.camera, *view)
               : show.scene.set_transform(show.camera, *view);
}

} // namespace

Result<> run_demo(DemoOptions options) {
    PlayOptions& play = options.play;
    const bool unnamed = play.output.empty() && !play.frames;
    if (unnamed) {
        play.output = "town.png";
    }
    STILLFRAME_TRY(check_options(play));
    STILLFRAME_TRY(invite(options.town.buildings, options.buildings, fit_building, options));
    STILLFRAME_TRY(invite(options.town.characters, options.walkers, fit_walker, options));
    EnvironmentRef environment;
    if (const std::filesystem::path& path = options.lighting.environment; !path.empty()) {
        STILLFRAME_TRY(gltf::load_environment(path).map(
            [&](const EnvironmentRef& loaded) { environment = loaded; }));
        play.inputs.push_back(path);
    }
    auto outputs = RunOutputs::open(play);
    STILLFRAME_TRY(outputs);

    Show show{.prints_figures = true, .warms_up = true};
    auto town = Town::build(show.scene, options.town);
    STILLFRAME_TRY(town);
    if (environment) {
        STILLFRAME_TRY(show.scene.set_sky({.environment = environment}));
    }
    // A sequence that starts late finds the town as the frames before it would have left it.
    const auto frames_before =
        static_cast<std::uint64_t>(std::round(std::max(play.time, 0.0) * play.fps));
    STILLFRAME_TRY(town->rebuild(show.scene, frames_before * options.rebuild));
    STILLFRAME_TRY(show.add_camera(styled(town_lens(*town, options), play)));

    show.name_of = [&](const Pick& pick) { return town->name_of(pick.user_data); };
    show.advance = [&](std::int64_t frame) -> Result<std::vector<Footstep>> {
        const double time = play.time_of(frame);
        STILLFRAME_TRY(town->rebuild(show.scene, time < 0 ? 0 : options.rebuild));
        STILLFRAME_TRY(town->pose(show.scene, time));
        STILLFRAME_TRY(move_town_camera(show, *town, options, frame));
        return town->crowd().footsteps(play.time_of(frame - 1), time);
    };
    STILLFRAME_TRY(perform(show, play, *outputs));
    if (unnamed) {
        announce_output(play.output);
    }
    return {};
}

} // namespace stillframe::app
