#include <stillframe/extract/preparer.hpp>

#include "extract/detail.hpp"
#include "extract/draw_lists.hpp"
#include "extract/inbox.hpp"
#include "extract/lighting.hpp"
#include "extract/overlays.hpp"
#include "frame/builder.hpp"
#include "scene/edit_checks.hpp"

namespace stillframe {
namespace {

/// While one of these lives, the world refuses every edit.
class ReadWindow {
public:
    explicit ReadWindow(World& world) : world_(world) { world_.being_read = true; }
    ReadWindow(const ReadWindow&) = delete;
    ReadWindow& operator=(const ReadWindow&) = delete;
    ~ReadWindow() { world_.being_read = false; }

private:
    World& world_;
};

Result<> check_request(const PreparerSettings& settings, const FrameRequest& request) {
    if (!is_finite(request.time)) {
        return fail(ErrorCode::NotFinite, "the frame's time is NaN or infinity");
    }
    if (!(request.blend >= 0.0F && request.blend <= 1.0F)) {
        return fail(ErrorCode::InvalidArgument, "the frame's blend is {}: it must be from 0 to 1",
                    request.blend);
    }
    if (!(settings.detail_hysteresis >= 0.0F && settings.detail_hysteresis <= 1.0F)) {
        return fail(ErrorCode::InvalidArgument,
                    "the detail hysteresis is {}: it must be from 0 to 1",
                    settings.detail_hysteresis);
    }
    constexpr std::uint32_t max_window = 64;
    if (settings.feedback_window > max_window) {
        return fail(ErrorCode::LimitExceeded,
                    "the feedback window is {} frames, and the limit is {}",
                    settings.feedback_window, max_window);
    }
    return {};
}

} // namespace

struct Preparer::State {
    const ProducerId id = ProducerId::fresh();
    PreparerSettings settings;
    std::uint64_t last_sequence = 0;

    // What is known of one scene.
    SceneGeneration scene;
    std::uint64_t material_versions_seen = 0;
    CameraHistories histories;
    OcclusionCoordinator coordinator;
    PickDesk picks;
    Inbox inbox;

    // The stages, in order, each with its scratch.
    FramePool pool;
    ArrayLedger scratch;
    Plan plan{scratch};
    Lighting lighting{scratch};
    Selection selection{scratch};
    Instances instances{scratch};
    Detail detail{scratch};
    Occlusion occlusion{scratch};
    DrawLists draw_lists{scratch};
    Decals decals{scratch};
    Retention retention{scratch};

    Result<Snapshot> prepare(World& world, const FrameRequest& request);
    void drain(const World& world);
    void start_frame(const FrameWork& work);
    Result<> build_draws(const Extracted& frame);
    void count_figures(const FrameWork& work);
    [[nodiscard]] std::size_t scratch_bytes() const;
};

Result<Snapshot> Preparer::State::prepare(World& world, const FrameRequest& request) {
    STILLFRAME_TRY(check_editable(world));
    STILLFRAME_TRY(check_request(settings, request));
    world.settle(request.blend);

    const ReadWindow window(world);
    FrameBuilder builder(pool);
    const FrameWork work{world, settings, request, builder.storage()};
    start_frame(work);

    STILLFRAME_TRY(copy_debug_draws(work));
    STILLFRAME_TRY(plan.freeze_cameras(work));
    lighting.select(work, plan);
    STILLFRAME_TRY(plan.add_requested_views(work));
    world.reveal([&](const Sphere& tree) { return plan.may_need(tree); });
    STILLFRAME_TRY(selection.select(work, plan));
    STILLFRAME_TRY(instances.extract(work, plan, selection));

    // From here on there are tickets out, so even a frame that fails goes to the inbox, which gives
    // them back when it finds the frame dropped.
    Result<> built = build_draws({work, plan, selection, instances});
    decals.select(work, plan, retention);
    built = built.and_then([&] { return retention.finish(work.frame); });
    inbox.expect(work, plan, picks);
    STILLFRAME_TRY(built);
    STILLFRAME_TRY(work.check_wanted());

    count_figures(work);
    return std::move(builder).seal();
}

void Preparer::State::drain(const World& world) {
    if (std::exchange(scene, world.generation) != world.generation) {
        material_versions_seen = 0;
        histories.clear();
        coordinator.invalidate();
        occlusion.forget_scene();
    }
    std::erase_if(histories, [&](const auto& entry) {
        return !world.objects.contains(ObjectId::from_bits(entry.first));
    });
    inbox.drain({world, coordinator, picks, histories});
}

void Preparer::State::start_frame(const FrameWork& work) {
    FrameStorage& frame = work.frame;
    frame.id = {id, ++last_sequence, work.world.generation};
    frame.time = work.request.time;
    frame.clip_space = settings.clip_space;
    frame.sky = work.world.sky;
    scratch.next_frame();
    retention.start(work);

    // In exact mode a wrong guess costs only time, so one result is evidence enough.
    const std::size_t cameras = work.world.cameras.entries().size();
    const std::size_t most_tests =
        std::min<std::size_t>(settings.occlusion_budget, work.world.drawable_objects);
    coordinator.set_limits({.window = settings.feedback_window,
                            .queries_per_frame = static_cast<std::uint32_t>(
                                std::max<std::size_t>(cameras * most_tests, 1)),
                            .zeros_to_hide = settings.occlusion == OcclusionMode::Exact ? 1U : 2U});
    static_cast<void>(coordinator.begin_frame(last_sequence)); // Sequences only rise.
    drain(work.world);
}

/// Levels are chosen by cameras, so the views that serve one are sorted straight after it chooses.
Result<> Preparer::State::build_draws(const Extracted& frame) {
    const auto history_of = [&](std::uint32_t camera) -> CameraHistory& {
        return histories[plan.cameras[camera].id.bits()];
    };
    if (settings.detail == DetailPolicy::FinestOfAll) {
        detail.start(frame);
        for (std::uint32_t camera = 0; camera < plan.cameras.count(); ++camera) {
            detail.choose(frame, camera, history_of(camera));
        }
        detail.agree_across_origins(frame);
    }
    for (std::uint32_t camera = 0; camera < plan.cameras.count(); ++camera) {
        if (settings.detail == DetailPolicy::PerView) {
            detail.start(frame);
            detail.choose(frame, camera, history_of(camera));
        }
        const std::span deferrals =
            occlusion.plan_tests(frame, camera, history_of(camera), coordinator);
        STILLFRAME_TRY(draw_lists.build(frame, camera, deferrals, retention));
        for (std::uint32_t view = plan.cameras.count(); view < plan.views.count(); ++view) {
            if (plan.views[view].camera == camera) {
                STILLFRAME_TRY(draw_lists.build(frame, view, {}, retention));
            }
        }
    }
    // With no camera at all, everything stays at its finest.
    for (std::uint32_t view = 0; plan.cameras.empty() && view < plan.views.count(); ++view) {
        STILLFRAME_TRY(draw_lists.build(frame, view, {}, retention));
    }
    return {};
}

void Preparer::State::count_figures(const FrameWork& work) {
    const FrameStorage& frame = work.frame;
    FrameFigures& figures = work.frame.figures;
    const std::uint64_t versions = work.world.material_versions;
    figures.source_objects = work.world.drawable_objects;
    figures.draw_entries = frame.instance_order.size();
    figures.material_versions_created = versions - std::exchange(material_versions_seen, versions);
    figures.material_versions_unique = frame.materials.size();
    figures.material_versions_reused =
        figures.draw_entries + frame.decals.size() - frame.materials.size();
    figures.scratch_bytes = scratch_bytes();
}

std::size_t Preparer::State::scratch_bytes() const {
    std::size_t bytes = scratch.bytes() + instances.evaluator_bytes();
    for (const auto& [camera, history] : histories) {
        bytes += history.held_densities.bytes();
    }
    return bytes;
}

Preparer::Preparer(const PreparerSettings& settings) : state_(std::make_unique<State>()) {
    set_settings(settings);
}

Preparer::Preparer(Preparer&&) noexcept = default;
Preparer& Preparer::operator=(Preparer&&) noexcept = default;
Preparer::~Preparer() = default;

ProducerId Preparer::id() const {
    return state_->id;
}

const PreparerSettings& Preparer::settings() const {
    return state_->settings;
}

void Preparer::set_settings(const PreparerSettings& settings) {
    state_->settings = settings;
}

Result<Snapshot> Preparer::prepare(Scene& scene, const FrameRequest& request) {
    return state_->prepare(*scene.world_, request);
}

Result<PickId> Preparer::request_pick(const Scene& scene, CameraId camera, glm::uvec2 pixel) {
    return state_->picks.request(*scene.world_, camera, pixel, state_->last_sequence + 1);
}

std::vector<Pick> Preparer::take_picks(const Scene& scene) {
    drain_feedback(scene);
    return state_->picks.take_ended(*scene.world_);
}

void Preparer::drain_feedback(const Scene& scene) {
    state_->drain(*scene.world_);
}

const OcclusionCounts& Preparer::occlusion_counts() const {
    return state_->coordinator.counts();
}

std::optional<CameraFigures> Preparer::device_figures(CameraId camera) const {
    const auto history = state_->histories.find(camera.bits());
    return history == state_->histories.end() ? std::nullopt : history->second.figures;
}

std::size_t Preparer::retained_bytes() const {
    return state_->scratch_bytes() + state_->pool.idle_bytes();
}

} // namespace stillframe
