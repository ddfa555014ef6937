#include "viewer/render_thread.hpp"

#include "common/fail.hpp"

namespace stillframe::app {
namespace {

/// Frames of a window or a scene that has been replaced are expected to be lost.
bool is_routine(const Error& error) {
    return error.code == ErrorCode::StaleTarget || error.code == ErrorCode::StaleFrame ||
           error.code == ErrorCode::Cancelled || error.code == ErrorCode::QueueClosed;
}

void append_new_sample(std::vector<float>& samples, const Distribution& before,
                       const Distribution& after) {
    if (after.count() == before.count()) {
        return;
    }
    if (samples.size() == Timings::length) {
        samples.erase(samples.begin());
    }
    samples.push_back(static_cast<float>(after.sum() - before.sum()));
}

} // namespace

RenderThread::RenderThread(ProducerId producer, Screen& screen, Sound& sound)
    : screen_(screen), sound_(sound), publisher_(producer, screen_, sound_),
      queue_(publisher_, {.capacity = queue_capacity}),
      thread_(std::async(std::launch::async, [this] {
          Result<> ended = detail::guarded([this] { return publish_all(); });
          queue_.close();
          return ended;
      })) {}

RenderThread::~RenderThread() {
    static_cast<void>(queue_.abort());
    thread_.wait();
}

void RenderThread::warm_up(Snapshot everything, Executor* executor) {
    const std::lock_guard lock(mutex_);
    warm_up_ = {std::move(everything), executor};
}

Result<> RenderThread::push(const Snapshot& frame, UiFrame ui,
                            std::chrono::milliseconds device_delay, InputTime input) {
    const Result<Pushed> pushed = queue_.push(
        frame, {screen_.lay_out(frame, std::move(ui)), device_delay}, sound_.mark(), input);
    if (!pushed) {
        STILLFRAME_TRY(finish());
        return Failure(pushed.error());
    }
    return {};
}

Result<> RenderThread::finish() {
    queue_.close();
    return thread_.get();
}

Timings RenderThread::timings() const {
    const std::lock_guard lock(mutex_);
    return timings_;
}

Result<> RenderThread::publish_all() {
    RunFigures before;
    while (const std::optional<Outcome> outcome = queue_.publish_next()) {
        if (outcome->error && !is_routine(*outcome->error)) {
            return Failure(*outcome->error);
        }
        const RunFigures after = publisher_.figures();
        note_timings(before, after);
        before = after;
        warm_up_if_asked();
    }
    return {};
}

void RenderThread::warm_up_if_asked() {
    std::unique_lock lock(mutex_);
    const std::optional<WarmUp> asked = std::exchange(warm_up_, std::nullopt);
    lock.unlock();
    if (asked) {
        // If it fails, as for a scene that does not fit the device all at once, frames still fetch
        // what they need, and report their own failures.
        static_cast<void>(screen_.renderer().warm_up(
            asked->everything, screen_.lay_out(asked->everything, {}), asked->executor));
    }
}

void RenderThread::note_timings(const RunFigures& before, const RunFigures& after) {
    const std::lock_guard lock(mutex_);
    append_new_sample(timings_.frame, before.frame_milliseconds, after.frame_milliseconds);
    append_new_sample(timings_.latency, before.latency_milliseconds, after.latency_milliseconds);
}

} // namespace stillframe::app
