#include "cli/commands.hpp"

#include "base/fail.hpp"
#include "cli/model_file.hpp"
#include "cli/show.hpp"
#include "stage/studio.hpp"

namespace stillframe::app {
namespace {

Result<const ModelCamera*> choose_camera(const Model& model,
                                         const std::optional<std::string>& choice) {
    if (!choice) {
        return nullptr;
    }
    const std::vector<ModelCamera>& cameras = model.desc().cameras;
    std::vector<std::string> names;
    names.reserve(cameras.size());
    for (const ModelCamera& camera : cameras) {
        names.push_back(camera.name);
    }
    return choose_named(names, *choice, "camera").map([&](std::uint32_t index) {
        return &cameras[index];
    });
}

Result<Transform> view_through(const ModelCamera& camera, const Model& model,
                               const Animation& animation) {
    return evaluate_pose(model, animation).map([&](const Pose& pose) {
        const Affine place = pose.place(camera.mount);
        return Transform{place.position,
                         look_at({0, 0, 0}, -place.linear[2], place.linear[1]).rotation};
    });
}

/// Neither the framing nor the lights depend on which frames are asked for, so the parts of a
/// sequence that is split up will match.
Result<> stage_file(Show& show, const ModelFile& file, const RenderOptions& options) {
    const PlayOptions& play = options.play;
    const Model& model = *file.asset.model;
    const auto own_camera = choose_camera(model, options.camera);
    STILLFRAME_TRY(own_camera);
    const auto bounds = motion_bounds(model, file.clip);
    STILLFRAME_TRY(bounds);

    const float fov = play.fov.value_or(studio_fov);
    const auto view_at = [&model, &play, clip = file.clip, camera = *own_camera, box = *bounds,
                          fov](double time) {
        return camera != nullptr ? view_through(*camera, model, playing(model, clip, time))
                                 : aimed(frame_subject(box, fov, play.size), play, box.center());
    };
    const auto lens_for = [&play, camera = *own_camera, box = *bounds, fov](const Transform& view) {
        Camera lens = studio_camera(box, view, fov, play.size);
        if (camera != nullptr && !play.fov) {
            lens.projection = camera->projection;
        }
        lens.style = play.style;
        return lens;
    };
    const auto first_view = view_at(0);
    STILLFRAME_TRY(first_view);
    const auto object = stage_model(show.scene, file.asset.model, *first_view);
    STILLFRAME_TRY(object);

    show.name_of = [&model](const Pick& pick) { return model.desc().parts[pick.part].name; };
    show.advance = [=, &show, &play, &model,
                    clip = file.clip](std::uint32_t frame) -> Result<std::vector<Footstep>> {
        const auto view = view_at(play.time_of(frame));
        STILLFRAME_TRY(view);
        STILLFRAME_TRY(show.scene.set_transform(show.camera, *view));
        STILLFRAME_TRY(show.scene.set_camera(show.camera, lens_for(*view)));
        STILLFRAME_TRY(
            show.scene.set_animation(*object, playing(model, clip, play.time_of(frame))));
        return {};
    };
    return show.add_camera(lens_for(*first_view), *first_view, play);
}

} // namespace

Result<> run_render(RenderOptions options) {
    PlayOptions& play = options.play;
    const std::filesystem::path& path = options.model.file;
    const bool unnamed = play.output.empty() && !play.frames;
    if (unnamed) {
        // Not plain "model.png", which is often the model's own texture.
        play.output = path.stem() += "-render.png";
    }
    STILLFRAME_TRY(check_spares(path, play));
    const auto file = open_model(options.model);
    STILLFRAME_TRY(file);

    Show show{.prints_figures = play.output.empty()};
    const Result<> done =
        stage_file(show, *file, options).and_then([&] { return perform(show, play); });
    if (!done) {
        return fail_in(done.error(), "{}", path.string());
    }
    if (unnamed) {
        fmt::print("Wrote {}\n", gltf::printable(play.output.string()));
    }
    return {};
}

} // namespace stillframe::app
