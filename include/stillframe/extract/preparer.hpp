#pragma once

#include <stillframe/base/executor.hpp>
#include <stillframe/feedback/pick.hpp>
#include <stillframe/frame/snapshot.hpp>
#include <stillframe/scene/scene.hpp>

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

namespace stillframe {

enum class DetailPolicy : std::uint8_t {
    FinestOfAll, ///< Every view draws the finest level that any camera needs.
    PerView,     ///< Each camera chooses for itself and its cascades.
    Off,         ///< Always the finest.
};

struct PreparerSettings {
    /// Borrowed, and used only where the work pays for it. Null keeps all on the calling thread.
    Executor* executor = nullptr;
    /// The least estimated work, in nanoseconds, that is worth a task of its own.
    std::uint32_t min_task_nanoseconds = 60'000;

    /// Without culling, every view draws everything on its layers, and occlusion is off.
    bool culling = true;

    DetailPolicy detail = DetailPolicy::FinestOfAll;
    /// How far past a level's threshold, as a share of it, a size must go before the level changes.
    float detail_hysteresis = 0.1F;

    OcclusionMode occlusion = OcclusionMode::Exact;
    /// The most occlusion tests that one camera asks for in one frame.
    std::uint32_t occlusion_budget = 1024;
    /// How many frames later than its own a result may arrive and still count, at the least. Where
    /// results take longer, as behind a frame queue, the preparer widens it to match, up to 32.
    std::uint32_t feedback_window = 3;

    /// The convention of every projection in the snapshot.
    ClipSpace clip_space;
};

/// A volume whose shadow casters the host wants, for shadows of its own making.
struct ShadowVolume {
    Transform transform;
    Projection projection = Orthographic{};
    Extent size{1024, 1024};
    std::uint32_t layers = all_layers;
    CameraId camera; ///< Whose origin and detail levels it takes. The default is the first camera.
};

/// What one frame should hold. The spans are copied.
struct FrameRequest {
    double time = 0.0;  ///< The simulation time to stamp it with.
    float blend = 1.0F; ///< From 0, the step before last, to 1, the last. See `Scene::begin_step`.
    bool whole_scene = false; ///< Adds a view of everything, for a consumer with no range.
    std::span<const ShadowVolume> shadow_volumes;
    std::span<const DebugLine> debug_lines;
    std::span<const DebugMesh> debug_meshes;
    std::stop_token stop; ///< Once a stop is requested, `prepare` fails with `Cancelled`.
};

/// The newest figures that came back from a device for one camera.
struct CameraFigures {
    std::uint64_t frame = 0; ///< The sequence of the frame that they are about.
    DeviceFigures latest;
    std::uint64_t frames_counted = 0; ///< How many frames `total` adds up.
    DeviceFigures total;
};

/// Turns a scene into snapshots, and owns what lasts from one frame to the next: scratch memory,
/// each camera's detail and occlusion history, and the questions that the device has yet to answer.
/// Keep one for each scene that is being shown, and use it on the thread that edits that scene.
class Preparer {
public:
    explicit Preparer(const PreparerSettings& settings = {});
    Preparer(Preparer&&) noexcept;
    Preparer& operator=(Preparer&&) noexcept;
    ~Preparer();

    [[nodiscard]] ProducerId id() const;
    [[nodiscard]] const PreparerSettings& settings() const;
    void set_settings(const PreparerSettings& settings);

    /// Seals the scene as it is now. Once warmed up, a frame allocates nothing. If memory runs out
    /// it fails with `OutOfMemory`, and the next frame is none the worse.
    [[nodiscard]] Result<Snapshot> prepare(Scene& scene, const FrameRequest& request = {});

    /// Asks what the next frame draws under a pixel, counted from the view's top left corner.
    [[nodiscard]] Result<PickId> request_pick(const Scene& scene, CameraId camera,
                                              glm::uvec2 pixel);
    /// The requests that have ended since the last call, judged against the scene as it is now.
    [[nodiscard]] std::vector<Pick> take_picks(const Scene& scene);

    /// Puts the answers that have arrived through the gates. `prepare` and `take_picks` do too.
    void drain_feedback(const Scene& scene);
    [[nodiscard]] const OcclusionCounts& occlusion_counts() const;
    [[nodiscard]] std::optional<CameraFigures> device_figures(CameraId camera) const;

    /// What is kept between frames: scratch, the blocks of objects at rest, and the storage of
    /// snapshots that nobody holds.
    [[nodiscard]] std::size_t retained_bytes() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace stillframe
