#include "cli/commands.hpp"

#include "cli/model_file.hpp"
#include "cli/overdraw.hpp"
#include "cli/show.hpp"
#include "cli/values.hpp"
#include "common/fail.hpp"
#include "stage/studio.hpp"

#include <algorithm>

namespace stillframe::app {
namespace {

/// Works the camera for one file. Neither it nor the lights depend on which frames are asked for,
/// so the parts of a sequence that is split up will match.
class Photographer {
public:
    Photographer(const ModelFile& file, const RenderOptions& options)
        : file_(file), model_(*file.asset.model), options_(options), play_(options.play) {}

    Result<> set_up(Show& show) {
        if (!options_.model.loading.allow_heavy_files &&
            file_.asset.info.stored_bytes < gltf::Limits().small_file_bytes) {
            STILLFRAME_TRY(check_overdraw(model_, play_.size));
        }
        const auto bounds = motion_bounds(model_, file_.clips);
        STILLFRAME_TRY(bounds);
        bounds_ = *bounds;
        const auto subject = subject_bounds(model_, file_.clips);
        STILLFRAME_TRY(subject);
        subject_ = *subject;
        const auto framed = frame_motion(model_, file_.clips, fov(), play_.size)
                                .and_then([&](const Transform& view) {
                                    return aimed(view, play_, subject_.center());
                                });
        STILLFRAME_TRY(framed);
        fixed_view_ = *framed;
        STILLFRAME_TRY(options_.camera ? take_named_camera() : take_indoor_camera());

        const auto view = view_at(0);
        STILLFRAME_TRY(view);
        if (const Result<> near = check_position(view->position); !near) {
            return fail_in(near.error(), "the camera needs {}",
                           play_.fov ? "a wider --fov, or an --eye" : "an --eye");
        }
        const auto object = stage_model(show.scene, file_.asset.model, *view, file_.lighting);
        STILLFRAME_TRY(object);
        object_ = *object;
        return lens_at(0, *view).and_then(
            [&](const Camera& lens) { return show.add_camera(lens); });
    }

    Result<> advance(Show& show, double time) const {
        const auto view = view_at(time);
        STILLFRAME_TRY(view);
        STILLFRAME_TRY(show.scene.set_transform(show.camera, *view));
        const auto lens = lens_at(time, *view);
        STILLFRAME_TRY(lens);
        STILLFRAME_TRY(show.scene.set_camera(show.camera, *lens));
        return show.scene.set_animation(object_, playing(model_, file_.clips, time));
    }

private:
    [[nodiscard]] float fov() const { return play_.fov.value_or(studio_fov); }

    Result<> take_named_camera() {
        const std::vector<ModelCamera>& cameras = model_.desc().cameras;
        std::vector<std::string> names(cameras.size());
        std::ranges::transform(cameras, names.begin(), &ModelCamera::name);
        return choose_named(names, *options_.camera, "camera").map([&](std::uint32_t index) {
            own_camera_ = &cameras[index];
        });
    }

    /// A camera within the model is the sign of a room, which shows nothing from outside.
    Result<> take_indoor_camera() {
        const auto rest = evaluate_pose(model_);
        STILLFRAME_TRY(rest);
        const auto at_rest = motion_bounds(model_, {});
        STILLFRAME_TRY(at_rest);
        const std::vector<ModelCamera>& cameras = model_.desc().cameras;
        const auto indoor = std::ranges::find_if(cameras, [&](const ModelCamera& camera) {
            // One at the very origin has never been placed.
            const glm::dvec3 position = rest->place(camera.mount).position;
            return position != glm::dvec3{0} && at_rest->contains(position);
        });
        if (indoor != cameras.end() && !play_.eye && !play_.target) {
            own_camera_ = &*indoor;
        }
        return {};
    }

    [[nodiscard]] Result<Transform> view_at(double time) const {
        if (own_camera_ == nullptr) {
            return fixed_view_;
        }
        return evaluate_pose(model_, playing(model_, file_.clips, time)).map([&](const Pose& pose) {
            const Affine place = pose.place(own_camera_->mount);
            return Transform{place.position,
                             look_at({0, 0, 0}, -place.linear[2], place.linear[1]).rotation};
        });
    }

    [[nodiscard]] Result<Camera> lens_at(double time, const Transform& view) const {
        Camera lens = studio_camera(bounds_, subject_, view, fov(), play_.size);
        if (own_camera_ != nullptr && !play_.fov) {
            const auto index =
                static_cast<std::uint32_t>(own_camera_ - model_.desc().cameras.data());
            const auto own = evaluate_camera(model_, index, playing(model_, file_.clips, time));
            STILLFRAME_TRY(own);
            lens.projection = own->projection_for(play_.size);
        }
        if (play_.target) {
            // In a wide landscape, all of which is the subject, the target says what is near.
            const auto past_target =
                static_cast<float>(3 * glm::distance(view.position, *play_.target));
            Cascades& cascades = lens.cascades;
            cascades.first_distance =
                std::min(cascades.first_distance, std::max(past_target, cascades.distance * 1e-4F));
        }
        if (file_.lighting.environment) {
            lens.style.post = {};
        }
        return styled(lens, play_);
    }

    const ModelFile& file_;
    const Model& model_;
    const RenderOptions& options_;
    const PlayOptions& play_;
    Box bounds_;
    Box subject_;
    Transform fixed_view_;
    const ModelCamera* own_camera_ = nullptr;
    ObjectId object_;
};

} // namespace

Result<> run_render(RenderOptions options) {
    PlayOptions& play = options.play;
    const std::filesystem::path& path = options.model.file;
    const bool unnamed = !play.reads_back() && !play.frames;
    if (unnamed) {
        // Not plain "model.png", which is often the model's own texture.
        play.output = path.stem() += "-render.png";
    }
    STILLFRAME_TRY(check_options(play));
    const auto file = open_model(options.model);
    STILLFRAME_TRY(file);
    play.inputs = file->sources;
    auto outputs = RunOutputs::open(play);
    STILLFRAME_TRY(outputs);
    // Under validation, silence is how a clean run is known.
    if (file->asset.model->desc().parts.empty() && !play.renderer.device.validate) {
        fmt::print(stderr, "stillframe: {}: the scene has nothing to draw{}\n",
                   gltf::printable(path.string()),
                   file->asset.info.scenes.size() > 1 ? "; --scene chooses another" : "");
    }

    Show show{.prints_figures = !play.reads_back()};
    Photographer photographer(*file, options);
    show.name_of = [&](const Pick& pick) {
        return file->asset.model->desc().parts[pick.part].name;
    };
    show.advance = [&](std::uint32_t frame) {
        return photographer.advance(show, play.time_of(frame)).map([] {
            return std::vector<Footstep>{};
        });
    };
    const Result<> done =
        photographer.set_up(show).and_then([&] { return perform(show, play, *outputs); });
    if (!done) {
        return fail_in(done.error(), "{}", path.string());
    }
    if (unnamed) {
        announce_output(play.output);
    }
    return {};
}

} // namespace stillframe::app
