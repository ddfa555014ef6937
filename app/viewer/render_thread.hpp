#pragma once

#include "viewer/screen.hpp"
#include "viewer/sound.hpp"

#include <stillframe/publish/frame_queue.hpp>

#include <future>
#include <mutex>
#include <vector>

namespace stillframe::app {

/// The latest completed frames, oldest first, in milliseconds.
struct Timings {
    static constexpr std::size_t length = 120;

    std::vector<float> frame;
    std::vector<float> latency;
};

/// A thread that takes frames from a queue, and publishes each to the screen and the sound. Its
/// calls belong to the thread that produces the frames.
class RenderThread {
public:
    static constexpr std::uint32_t queue_capacity = 1;

    /// The consumers are borrowed.
    RenderThread(ProducerId producer, Screen& screen, Sound& sound);
    /// Drops the frames that wait, and waits for the one in progress.
    ~RenderThread();

    void set_scene(SceneGeneration scene) { publisher_.set_scene(scene); }
    void set_policy(QueuePolicy policy) { queue_.set_policy(policy); }

    /// Once it has published another frame, the thread warms the renderer up for all that this one
    /// holds. The executor is borrowed, and may be null.
    void warm_up(Snapshot everything, Executor* executor);

    /// Fails, with the cause, once the thread has stopped.
    [[nodiscard]] Result<> push(const Snapshot& frame, UiFrame ui,
                                std::chrono::milliseconds device_delay, InputTime input);
    /// Lets the frames that wait finish, and ends the thread.
    [[nodiscard]] Result<> finish();

    [[nodiscard]] RunFigures figures() const { return publisher_.figures(); }
    [[nodiscard]] Timings timings() const;

private:
    struct WarmUp {
        Snapshot everything;
        Executor* executor;
    };

    [[nodiscard]] Result<> publish_all();
    void warm_up_if_asked();
    void note_timings(const RunFigures& before, const RunFigures& after);

    Screen& screen_;
    Sound& sound_;
    Publisher<Screen, Sound> publisher_;
    FrameQueue<Screen, Sound> queue_;

    mutable std::mutex mutex_;
    Timings timings_;
    std::optional<WarmUp> warm_up_;
    std::shared_future<Result<>> thread_; ///< Last, so that it is joined first.
};

} // namespace stillframe::app
