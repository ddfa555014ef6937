#include <stillframe/extract/preparer.hpp>

#include "extract/answers/inbox.hpp"
#include "extract/answers/occlusion.hpp"
#include "extract/draws/lods.hpp"
#include "extract/draws/overlays.hpp"
#include "extract/plan/lighting.hpp"
#include "extract/select/candidates.hpp"
#include "frame/builder.hpp"
#include "scene/edits/checks.hpp"

#include <bit>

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
    std::size_t last_draws = 0;

    // What is known of one scene.
    SceneGeneration scene_seen;
    std::uint64_t tick_seen = 0;
    std::uint64_t material_versions_seen = 0;
    CameraHistories histories;
    LodHistory lod_history; ///< Under `DetailPolicy::FinestOfAll`.
    OcclusionCoordinator coordinator;
    std::uint32_t window = 0; ///< How many frames late its results may be.
    PickTracker picks;
    Inbox inbox;

    // The stages, in order, each with its scratch.
    FramePool pool;
    ArrayLedger scratch;
    Spaces spaces{scratch};
    Plan plan{scratch};
    Lighting lighting{scratch};
    Decals decals{scratch};
    Candidates candidates{scratch};
    OwnInstances own{scratch};
    BlockCache cells{scratch};
    Selection selection{scratch};
    DrawOrder order{scratch};
    Lods lods{scratch};
    Occlusion occlusion{scratch};
    DrawLists draw_lists{scratch};
    Retention retention{scratch};

    Result<Snapshot> prepare(World& world, FrameRequest request);
    void start_frame(const FrameWork& work, const World& world);
    void drain(const World& world, std::uint64_t frame);
    Result<> plan_views(const FrameWork& work, const World& world, const SceneObjects& scene);
    Result<> select(const FrameWork& work, const World& world, const SceneObjects& scene);
    Result<> write_instances(const FrameWork& work, const SceneObjects& scene);
    Result<> build_draws(const FrameWork& work, const World& world, const SceneObjects& scene);
    Result<> build_view(const FrameWork& work, const BatchTable& batches, std::uint32_t view,
                        std::span<const Deferral> deferrals);
    void count_figures(FrameStorage& frame, const World& world);
    /// What lasts between frames may be half made when one fails.
    void abandon(const FrameStorage& frame);
    [[nodiscard]] std::size_t scratch_bytes() const;
};

Result<Snapshot> Preparer::State::prepare(World& world, FrameRequest request) {
    STILLFRAME_TRY(check_editable(world));
    STILLFRAME_TRY(check_request(settings, request));
    request.whole_scene = request.whole_scene || world.lifetime->followed_cameras > 0;
    tick_seen = world.settle(scene_seen == world.generation ? tick_seen : 0, request.blend);

    const ReadWindow reading(world);
    const SceneObjects scene{world.objects,
                             world.shapes,
                             world.batches,
                             world.poses,
                             {world.objects.step(), request.blend}};
    FrameBuilder builder(pool);
    const FrameWork work{settings, request, builder.storage()};
    Rollback unfinished([&] { abandon(work.frame); });
    start_frame(work, world);

    STILLFRAME_TRY(copy_debug_draws(work));
    STILLFRAME_TRY(plan_views(work, world, scene));
    STILLFRAME_TRY(select(work, world, scene));
    STILLFRAME_TRY(write_instances(work, scene));
    STILLFRAME_TRY(build_draws(work, world, scene));
    decals.select(work, plan, world.all_receive_decals, retention);
    STILLFRAME_TRY(retention.finish());
    STILLFRAME_TRY(work.check_wanted());

    inbox.expect(work, plan, picks);
    unfinished.commit();
    count_figures(work.frame, world);
    return std::move(builder).seal();
}

void Preparer::State::start_frame(const FrameWork& work, const World& world) {
    FrameStorage& frame = work.frame;
    frame.id = {id, ++last_sequence, world.generation};
    frame.time = work.request.time;
    frame.clip_space = settings.clip_space;
    frame.sky = world.sky;
    frame.scene_lifetime = world.lifetime;
    frame.resting_revision = world.resting_revision;
    for (const auto& camera : world.cameras.entries()) {
        if (world.objects.contains(camera.object)) {
            frame.scene_cameras.push_back(camera.object);
        }
    }
    scratch.next_frame();

    // Both are rounded up, so that the pool of tickets seldom grows.
    const std::uint32_t latency = inbox.latency();
    window =
        latency <= settings.feedback_window ? settings.feedback_window : std::bit_ceil(latency);
    const std::size_t tests_of_a_camera = std::min<std::size_t>(
        settings.occlusion_budget, std::bit_ceil(world.drawable_parts + 1) * 64);
    const std::size_t most_tests = world.cameras.entries().size() * tests_of_a_camera;
    // In exact mode a wrong guess costs only time, so one result is evidence enough.
    coordinator.set_limits({.window = window,
                            .queries_per_frame = static_cast<std::uint32_t>(
                                std::clamp<std::size_t>(most_tests, 1, no_index)),
                            .zeros_to_hide = settings.occlusion == OcclusionMode::Exact ? 1U : 2U});
    static_cast<void>(coordinator.begin_frame(last_sequence)); // Sequences only rise.
    drain(world, last_sequence);
}

void Preparer::State::drain(const World& world, std::uint64_t frame) {
    if (std::exchange(scene_seen, world.generation) != world.generation) {
        material_versions_seen = 0;
        histories.clear();
        lod_history = {};
        coordinator.invalidate();
        cells.forget();
        order.forget();
    }
    std::erase_if(histories, [&](const auto& entry) {
        return !world.objects.contains(ObjectId::from_bits(entry.first));
    });
    inbox.drain({world.generation, frame, SceneRevisions(world.objects, world.index), coordinator,
                 picks, histories});
}

Result<> Preparer::State::plan_views(const FrameWork& work, const World& world,
                                     const SceneObjects& scene) {
    spaces.start(scene, world.hierarchy);
    STILLFRAME_TRY(plan.freeze_cameras(work, world.cameras, world.objects, spaces));
    lighting.gather(work, plan, scene, world.lights, world.lit_models, spaces);
    lighting.select(work, plan);
    decals.gather(work, plan, world.decals, world.objects, spaces);
    return plan.add_requested_views(work);
}

Result<> Preparer::State::select(const FrameWork& work, const World& world,
                                 const SceneObjects& scene) {
    STILLFRAME_TRY(candidates.gather(work, plan, scene, world.hierarchy, world.index, spaces));
    STILLFRAME_TRY(own.place(work, scene, spaces, candidates.rigid(), candidates.posed()));
    cells.start(work.sequence(), world.index);
    selection.find_clusters(plan, world.index, cells, own.clusters());
    STILLFRAME_TRY(cells.build(work, scene, spaces, world.index));
    return selection.cull(work, plan, scene);
}

Result<> Preparer::State::write_instances(const FrameWork& work, const SceneObjects& scene) {
    STILLFRAME_TRY(own.pose(work, scene, selection.needed()));
    InstanceStorage& storage = work.frame.instances();
    for (std::size_t i = own.clusters().size(); i < selection.clusters().size(); ++i) {
        cells.prefetch_block(
            *selection.clusters()[std::min(i + 8, selection.clusters().size() - 1)]);
        if (!selection.needed()[i].empty()) {
            cells.share(*selection.clusters()[i], storage);
        }
    }
    if (constexpr std::size_t most = no_index / InstanceBlock::capacity;
        storage.blocks.size() > most) {
        return fail(ErrorCode::LimitExceeded, "a frame holds at most {} blocks of instances", most);
    }
    return {};
}

/// Levels are chosen by cameras, so the views that serve one are sorted straight after it chooses.
Result<> Preparer::State::build_draws(const FrameWork& work, const World& world,
                                      const SceneObjects& scene) {
    order.update(world.batches, selection.clusters(), last_draws);
    retention.start(work, world.batches, order);
    lods.start(selection);
    const auto choose_lods = [&](std::uint32_t first, std::uint32_t end, LodHistory& history) {
        lods.choose(work, scene, plan, selection, {first, end, history});
    };
    if (settings.detail == DetailPolicy::Off || plan.cameras.empty()) {
        Lods::choose_finest(work, world.batches, selection);
    } else if (settings.detail == DetailPolicy::FinestOfAll) {
        choose_lods(0, plan.cameras.count(), lod_history);
    }

    const SceneRevisions revisions(world.objects, world.index);
    for (std::uint32_t camera = 0; camera < plan.cameras.count(); ++camera) {
        CameraHistory& history = histories[plan.cameras[camera].id.bits()];
        if (settings.detail == DetailPolicy::PerView) {
            choose_lods(camera, camera + 1, history.lods);
        }
        std::span deferrals = occlusion.plan_tests(
            work, {world.batches, order, world.index, cells, revisions, coordinator, window},
            plan.cameras[camera], work.frame.views[camera], selection.hits_of(camera),
            history.occlusion);
        for (std::uint32_t view = camera; view != no_index; view = plan.views[view].next) {
            STILLFRAME_TRY(build_view(work, world.batches, view, std::exchange(deferrals, {})));
        }
    }
    for (std::uint32_t view = 0; plan.cameras.empty() && view < plan.views.count(); ++view) {
        STILLFRAME_TRY(build_view(work, world.batches, view, {}));
    }
    return {};
}

Result<> Preparer::State::build_view(const FrameWork& work, const BatchTable& batches,
                                     std::uint32_t view, std::span<const Deferral> deferrals) {
    InstanceStorage& storage = work.frame.instances();
    const std::uint32_t first = storage.entries.count();
    STILLFRAME_TRY(draw_lists.build(work, work.frame.views[view], selection.hits_of(view),
                                    deferrals, {batches, order, retention}));
    if (const std::uint32_t origin = plan.views[view].origin; storage.entries.count() > first) {
        storage.views.push_back({origin, first, storage.entries.count(), plan.origins[origin]});
    }
    return {};
}

void Preparer::State::count_figures(FrameStorage& frame, const World& world) {
    FrameFigures& figures = frame.figures;
    const std::uint64_t versions = world.batches.materials.versions_made();
    figures.source_objects = world.drawable_objects;
    figures.draw_entries = frame.instances().entries.size();
    figures.material_versions_created = versions - std::exchange(material_versions_seen, versions);
    figures.material_versions_unique = frame.materials.size();
    figures.material_versions_reused =
        figures.draw_entries + frame.decals.size() - frame.materials.size();
    figures.scratch_bytes = scratch_bytes();
    last_draws = frame.draws.size();
}

void Preparer::State::abandon(const FrameStorage& frame) {
    for (const OcclusionTest& test : frame.occlusion_tests) {
        coordinator.give_back(test.ticket);
    }
    cells.forget();
    order.forget();
}

std::size_t Preparer::State::scratch_bytes() const {
    std::size_t bytes =
        scratch.bytes() + own.evaluator_bytes() + cells.bytes() + lod_history.bytes();
    for (const auto& [camera, history] : histories) {
        bytes += history.lods.bytes();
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
    if (settings.detail_hysteresis != state_->settings.detail_hysteresis) {
        state_->cells.forget();
    }
    state_->settings = settings;
}

Result<Snapshot> Preparer::prepare(Scene& scene, const FrameRequest& request) {
    return or_out_of_memory([&] { return state_->prepare(*scene.world_, request); });
}

Result<PickId> Preparer::request_pick(const Scene& scene, CameraId camera, glm::uvec2 pixel) {
    const World& world = *scene.world_;
    return or_out_of_memory([&] {
        return state_->picks.request(world.cameras, world.generation, camera, pixel,
                                     state_->last_sequence + 1);
    });
}

std::vector<Pick> Preparer::take_picks(const Scene& scene) {
    drain_feedback(scene);
    return state_->picks.take_ended(scene.world_->objects, scene.generation());
}

void Preparer::drain_feedback(const Scene& scene) {
    state_->drain(*scene.world_, state_->last_sequence + 1);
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
