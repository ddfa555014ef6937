#include "viewer/viewer.hpp"

#include "cli/pick_text.hpp"
#include "cli/validation_log.hpp"
#include "common/fail.hpp"
#include "viewer/input.hpp"
#include "viewer/loading.hpp"
#include "viewer/panels.hpp"
#include "viewer/theme.hpp"

#include <stillframe/gltf/load.hpp>
#include <stillframe/tbb/executor.hpp>

#include <SDL.h>

#include <thread>

namespace stillframe::app {
namespace {

using ViewerClock = std::chrono::steady_clock;

Controls opening_controls(const ViewOptions& options, Executor& executor) {
    const PlayOptions& play = options.play;
    Controls controls{.preparer = play.preparer,
                      .queue = play.pipeline.value_or(QueuePolicy::Wait),
                      .upload = play.renderer.upload,
                      .device_delay = static_cast<int>(play.renderer.device_delay.count()),
                      .muted = options.muted};
    controls.preparer.executor = &executor;
    return controls;
}

void print_pick(const Picked& picked) {
    const Pick& pick = picked.pick;
    fmt::print("Pick {},{}: {}\n", pick.pixel.x, pick.pixel.y, describe(pick, picked.name));
    std::fflush(stdout);
}

/// The main thread: it reads input, seals frames and lays out the UI. All else is the render
/// thread's, or the loader's.
class Viewer {
public:
    Viewer(const ViewOptions& options, const Window& window, Screen& screen)
        : options_(options), window_(window), swapchain_(screen.swapchain()),
          renderer_(screen.renderer()),
          executor_(options.play.workers ? *options.play.workers + 1
                                         : std::thread::hardware_concurrency()),
          controls_(opening_controls(options, executor_)), preparer_(controls_.preparer),
          director_(std::in_place, std::make_unique<Subject>(), preparer_),
          render_thread_(preparer_.id(), screen, sound_) {}

    /// The frames in progress are hurried, and a load in progress is waited for out of sight.
    ~Viewer() {
        renderer_.set_device_delay({});
        if (!loading_.name().empty()) {
            SDL_HideWindow(window_.handle());
        }
    }

    [[nodiscard]] Result<> run(const ValidationLog& validation) {
        request(options_.model);
        while (frames_shown_ != options_.play.frames) {
            const ViewerClock::time_point now = ViewerClock::now();
            const Happenings happenings = input_.poll();
            if (happenings.quit || escaped_ || !validation.verdict()) {
                return {};
            }
            react_to(happenings);
            STILLFRAME_TRY(take_loaded_subject());
            if (follow_window()) {
                STILLFRAME_TRY(produce_frame(now));
                pace(now);
            } else {
                SDL_WaitEventTimeout(nullptr, 100);
            }
            last_frame_ = now;
        }
        return render_thread_.finish();
    }

private:
    void request(const ModelOptions& model) {
        trouble_.clear();
        if (model.file.empty()) {
            loading_.request("the town", [town = options_.town] { return open_town(town); });
        } else {
            loading_.request(gltf::printable(model.file.string()),
                             [model] { return open_file(model); });
        }
    }

    void react_to(const Happenings& happenings) {
        for (const SDL_Keycode key : happenings.keys) {
            press_key(key, director_->subject().is_town, director_->direction, controls_);
        }
        if (happenings.dropped) {
            request({.file = *happenings.dropped,
                     .loading = options_.model.loading,
                     .lighting = options_.model.lighting});
            opening_ = false;
        }
    }

    /// A file that was dropped and cannot be loaded leaves the old subject on show.
    [[nodiscard]] Result<> take_loaded_subject() {
        std::optional<Result<SubjectRef>> loaded = loading_.poll();
        if (!loaded) {
            return {};
        }
        if (std::exchange(opening_, false)) {
            STILLFRAME_TRY(*loaded);
            (**loaded)->opening.time = options_.play.time;
        } else if (!*loaded) {
            trouble_ = gltf::printable(loaded->error().message);
            return {};
        }
        const Subject& subject = director_.emplace(**std::move(loaded), preparer_).subject();
        cold_ = true;
        render_thread_.set_scene(subject.scene.generation());
        SDL_SetWindowTitle(window_.handle(), (subject.name + " - Stillframe").c_str());
        return {};
    }

    /// Whether there is anything to draw on.
    [[nodiscard]] bool follow_window() {
        size_ = swapchain_.resize(window_.pixels());
        return size_ != Extent{};
    }

    [[nodiscard]] Result<> produce_frame(ViewerClock::time_point input_time) {
        const double seconds = std::chrono::duration<double>(input_time - last_frame_).count();
        apply_controls();
        const Extent picture = picture_size(size_, controls_);
        const Pointing pointing = begin_ui(seconds, picture);
        if (pointing.click) {
            trouble_.clear();
            director_->pick(*pointing.click);
        }
        if (director_->take_answer()) {
            print_pick(*director_->picked());
        }

        const Result<Take> take =
            director_->shoot(pointing.gesture, seconds, picture, size_.width - picture.width);
        STILLFRAME_TRY(take);
        for (const Footstep& step : take->footsteps) {
            STILLFRAME_TRY(sound_.post(take->frame.id().scene, step));
        }
        if (std::exchange(cold_, false)) {
            if (const Result<Snapshot> everything = director_->shoot_everything()) {
                render_thread_.warm_up(*everything, &executor_);
            }
        }
        frames_shown_ += opening_ ? 0 : 1;
        return render_thread_.push(take->frame, end_ui(*take),
                                   std::chrono::milliseconds(controls_.device_delay), input_time);
    }

    void apply_controls() {
        preparer_.set_settings(controls_.preparer);
        render_thread_.set_policy(controls_.queue);
        renderer_.set_upload_policy(controls_.upload);
        sound_.set_muted(controls_.muted);
    }

    [[nodiscard]] Pointing begin_ui(double seconds, Extent picture) {
        ImGuiIO& io = ImGui::GetIO();
        io.DisplaySize = {static_cast<float>(size_.width), static_cast<float>(size_.height)};
        io.DeltaTime = std::max(static_cast<float>(seconds), 1e-6F);
        input_.feed_ui(window_.density());
        ImGui::NewFrame();
        return Input::pointing(picture);
    }

    [[nodiscard]] UiFrame end_ui(const Take& take) {
        const View& view = take.frame.cameras().front();
        const Readings readings{
            .subject = director_->subject().name,
            .device = renderer_.device_name(),
            .frame = take.frame,
            .prepare_milliseconds = take.prepare_milliseconds,
            .drawn = preparer_.device_figures(view.camera).value_or(CameraFigures{}).latest,
            .tickets = preparer_.occlusion_counts(),
            .renderer = renderer_.figures(),
            .run = render_thread_.figures(),
            .timings = render_thread_.timings(),
            .footsteps = sound_.delivered(),
            .audible = sound_.audible()};
        show_notices(*director_, take.frame, loading_.name(), trouble_);
        escaped_ = input_.escaped();
        if (controls_.panels) {
            show_side_panel(readings, director_->outlines(), controls_);
            show_toolbar(*director_, view.size, escaped_);
        }
        ImGui::Render();
        return copy_of(*ImGui::GetDrawData());
    }

    /// A full queue holds this thread back only under `Wait`, and an empty room must leave the
    /// processor to the loader.
    void pace(ViewerClock::time_point frame_start) const {
        if (controls_.queue != QueuePolicy::Wait || opening_) {
            std::this_thread::sleep_until(frame_start + window_.refresh_period());
        }
    }

    const ViewOptions& options_;
    const Window& window_;
    vulkan::Swapchain& swapchain_;
    vulkan::Renderer& renderer_;

    TbbExecutor executor_;
    Controls controls_;
    Preparer preparer_;
    std::optional<Director> director_;
    Loading loading_;
    Sound sound_;
    RenderThread render_thread_;

    Input input_;
    Extent size_;
    std::string trouble_;
    bool escaped_ = false; ///< Esc was pressed, and the UI had no use for it.
    bool opening_ = true;  ///< Until the subject that the command line named has loaded.
    bool cold_ = false;    ///< From a load until its warm-up has been asked for.
    std::uint32_t frames_shown_ = 0;
    ViewerClock::time_point last_frame_ = ViewerClock::now();
};

Result<> view_in_window(const ViewOptions& options, ValidationLog& validation) {
    const Result<Window> window = Window::open(options.play.size);
    STILLFRAME_TRY(window);
    const UiContext ui(window->density());
    vulkan::RendererSettings settings = options.play.renderer;
    settings.device.on_message = [&](std::string_view message) { validation.add(message); };
    Result<Screen> screen = Screen::open(*window, settings);
    STILLFRAME_TRY(screen);
    return Viewer(options, *window, *screen).run(validation);
}

} // namespace

Result<> run_view(const ViewOptions& options) {
    ValidationLog validation;
    STILLFRAME_TRY(view_in_window(options, validation));
    return validation.verdict();
}

} // namespace stillframe::app
