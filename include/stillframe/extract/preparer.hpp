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

/// How levels of detail (LODs) are chosen when there are several cameras.
enum class DetailPolicy : std::uint8_t {
    FinestOfAll, ///< Every view draws the finest level that any camera needs.
    PerView,     ///< Each camera chooses for itself and its cascades.
    Off,         ///< Always the finest.
};

/// How a `Preparer` culls, chooses levels of detail and uses threads. The defaults suit most
/// programs.
struct PreparerSettings {
    /// Worker threads, which are used only where there is enough work. It must outlive its use
    /// here. With null, everything runs on the calling thread.
    Executor* executor = nullptr;
    /// The least estimated work, in nanoseconds, that is worth a task of its own.
    std::uint32_t min_task_nanoseconds = 60'000;

    /// Without culling, every view draws everything on its layers, and occlusion is off.
    bool culling = true;

    DetailPolicy detail = DetailPolicy::FinestOfAll;
    /// How far past a level's threshold an object's size on screen must go before its level
    /// changes, as a fraction of the threshold from 0 to 1.
    float detail_hysteresis = 0.1F;

    OcclusionMode occlusion = OcclusionMode::Exact;
    /// The most occlusion tests that one camera asks for in one frame.
    std::uint32_t occlusion_budget = 1024;
    /// How many frames late an occlusion result may arrive and still count, up to 64. If results
    /// take longer, as they do behind a frame queue, the preparer widens the window by itself, up
    /// to 32.
    std::uint32_t feedback_window = 3;

    /// The convention of every projection in the snapshot.
    ClipSpace clip_space;
};

/// A volume whose shadow casters you want listed, for a renderer that makes its own shadow maps.
struct ShadowVolume {
    Transform transform;
    Projection projection = Orthographic{};
    Extent size{1024, 1024};
    std::uint32_t layers = all_layers;
    CameraId camera; ///< Whose origin and detail levels it takes. The default is the first camera.
};

/// What one frame should hold. The spans are copied.
struct FrameRequest {
    double time = 0.0;  ///< In seconds. Shaders get it from `time()`.
    float blend = 1.0F; ///< From 0, the step before last, to 1, the last. See `Scene::begin_step`.
    bool whole_scene = false; ///< Adds a view of every object, in sight or not, as for a warm-up.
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

/// Turns a scene into snapshots: it culls, poses and sorts. It also keeps what is reused from one
/// frame to the next, such as blocks of instances, LOD and occlusion history, and unanswered picks.
/// Keep one for each scene that is being shown, and use it on the thread that edits that scene.
class Preparer {
public:
    /// The settings are checked by `prepare`.
    explicit Preparer(const PreparerSettings& settings = {});
    Preparer(Preparer&&) noexcept;
    Preparer& operator=(Preparer&&) noexcept;
    ~Preparer();

    /// The identity that its frames carry. A `Publisher` needs it.
    [[nodiscard]] ProducerId id() const;
    /// The settings as they were last given.
    [[nodiscard]] const PreparerSettings& settings() const;
    /// Replaces the settings, from the next frame on.
    void set_settings(const PreparerSettings& settings);

    /// Makes a snapshot of the scene as it is now. Once its buffers have grown to fit, it allocates
    /// nothing unless the frame has a pick.
    ///
    /// It fails on a setting or a request that is out of range, on a camera whose placement is
    /// degenerate, with `Cancelled` if a stop is requested, and with `OutOfMemory`. The scene is
    /// unchanged, and the next frame may succeed.
    [[nodiscard]] Result<Snapshot> prepare(Scene& scene, const FrameRequest& request = {});

    /// Asks what the next frame draws under a pixel, counted from the top left corner of the
    /// camera's picture. The answer comes from `take_picks`. It fails on a stale camera, or a pixel
    /// outside the picture.
    [[nodiscard]] Result<PickId> request_pick(const Scene& scene, CameraId camera,
                                              glm::uvec2 pixel);
    /// Returns the picks that have ended since the last call, each once. Whether an object is gone
    /// is judged against the scene as it is now.
    [[nodiscard]] std::vector<Pick> take_picks(const Scene& scene);

    /// Applies the occlusion results, picks and device figures that have arrived. `prepare` and
    /// `take_picks` do this too.
    void drain_feedback(const Scene& scene);
    /// What has become of all its occlusion tests so far.
    [[nodiscard]] const OcclusionCounts& occlusion_counts() const;
    /// What the device has reported about that camera, or nothing if it has reported nothing yet.
    [[nodiscard]] std::optional<CameraFigures> device_figures(CameraId camera) const;

    /// The memory that is kept between frames: scratch buffers, the blocks of objects at rest, and
    /// the storage of released snapshots.
    [[nodiscard]] std::size_t retained_bytes() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace stillframe
