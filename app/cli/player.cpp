#include "cli/player.hpp"

#include "cli/cpu_meter.hpp"
#include "cli/progress.hpp"
#include "common/fail.hpp"

#include <stillframe/publish/events.hpp>
#include <stillframe/tbb/executor.hpp>
#include <stillframe/vulkan/renderer.hpp>

#include <algorithm>
#include <chrono>
#include <future>
#include <limits>
#include <thread>

namespace stillframe::app {
namespace {

using Clock = std::chrono::steady_clock;
using Footsteps = OrderedEvents<Footstep>;

constexpr std::uint32_t queue_capacity = 1;

double milliseconds_between(Clock::time_point from, Clock::time_point to) {
    return std::chrono::duration<double, std::milli>(to - from).count();
}

PreparerSettings preparer_settings(const PlayOptions& options, Executor& executor) {
    PreparerSettings settings = options.preparer;
    settings.executor = executor.concurrency() > 1 ? &executor : nullptr;
    return settings;
}

/// One run. `produce` belongs to the calling thread, and `collect` to the one that publishes.
class Player {
public:
    Player(Show& show, const PlayOptions& options, const PictureSink& sink,
           vulkan::Renderer& renderer)
        : show_(show), options_(options), sink_(sink), renderer_(renderer),
          executor_(options.workers ? *options.workers + 1
                                    : std::max(std::thread::hardware_concurrency(), 1U)),
          preparer_(preparer_settings(options, executor_)),
          footsteps_(
              [this](const Event<Footstep>& /*step*/) -> Result<> {
                  ++report_.events_delivered;
                  return {};
              },
              std::numeric_limits<std::size_t>::max()),
          publisher_(preparer_.id(), renderer, cpu_, footsteps_),
          queue_(publisher_, {queue_capacity, options.pipeline.value_or(QueuePolicy::Wait)}) {}

    Result<Report> run() {
        STILLFRAME_TRY(choose_outputs());
        STILLFRAME_TRY(show_.warms_up ? warm_up() : Result<>());
        last_finish_ = Clock::now();
        STILLFRAME_TRY(options_.pipeline ? run_pipelined() : run_in_step());
        STILLFRAME_TRY(renderer_.wait_idle());
        STILLFRAME_TRY(collect());
        take_pick();

        report_.device = renderer_.device_name();
        report_.size = options_.size;
        report_.cpu_milliseconds = cpu_.milliseconds();
        report_.publication = publisher_.figures();
        report_.device_figures = preparer_.device_figures(show_.camera).value_or(CameraFigures{});
        report_.occlusion = preparer_.occlusion_counts();
        report_.device_times = renderer_.figures().times;
        report_.pipelines = renderer_.figures().pipelines;
        report_.pipelines_in_frames = renderer_.figures().pipelines_in_frames;
        report_.upload = renderer_.figures().upload;
        report_.memory_high_water = memory_.high_water();
        return report_;
    }

private:
    Result<> choose_outputs() {
        if (sink_) {
            vulkan::Channels read{.color = !options_.output.empty(),
                                  .objects = !options_.objects.empty()};
            // The camera's matrices come with any channel, and depth is the cheapest.
            read.depth = !options_.depth.empty() || !(read.color || read.objects);
            outputs_ = {{.camera = show_.camera, .read = read}};
            return {};
        }
        return renderer_.create_image(options_.size).map([&](const vulkan::ImageRef& image) {
            outputs_ = {{.camera = show_.camera, .target = image}};
        });
    }

    Result<> warm_up() {
        Preparer everything({.detail = DetailPolicy::Off});
        return everything.prepare(show_.scene, {.whole_scene = true})
            .and_then(
                [&](const Snapshot& all) { return renderer_.warm_up(all, outputs_, &executor_); });
    }

    Result<> run_in_step() {
        STILLFRAME_TRY(produce_all([&](const Snapshot& frame, double spent, InputTime input) {
            cpu_.start_draw();
            return after(publisher_.publish(frame, outputs_, spent, footsteps_.mark(), input));
        }));
        return publisher_.close();
    }

    Result<> run_pipelined() {
        std::packaged_task<Result<>(std::stop_token)> draw_all([&](const std::stop_token& stop) {
            Result<> drawn;
            cpu_.start_draw();
            queue_.publish_all(stop, [&](const Outcome& outcome) {
                if (drawn = after(outcome); !drawn) {
                    static_cast<void>(queue_.abort());
                }
                cpu_.start_draw();
            });
            return drawn;
        });
        std::future<Result<>> drawn = draw_all.get_future();
        std::jthread render_thread(std::move(draw_all));
        Result<> produced = produce_all([&](const Snapshot& frame, double spent, InputTime input) {
            return queue_.push(frame, outputs_, spent, footsteps_.mark(), input)
                .map([](Pushed /*how*/) {});
        });
        render_thread.request_stop();
        // A failure there is the cause of any here.
        STILLFRAME_TRY(drawn.get());
        return produced;
    }

    /// `publish` is also given the milliseconds that the frame's edits and `prepare` took.
    Result<>
    produce_all(const std::function<Result<>(const Snapshot&, double, InputTime)>& publish) {
        const std::uint32_t frames = options_.frames.value_or(1);
        const Progress progress(frames);
        for (std::uint32_t index = 0; index < frames; ++index) {
            progress.show(index + 1);
            const Clock::time_point input = Clock::now();
            const auto frame = produce(index);
            STILLFRAME_TRY(frame);
            STILLFRAME_TRY(publish(*frame, milliseconds_between(input, Clock::now()), input));
            measure_memory(*frame);
        }
        return {};
    }

    Result<Snapshot> produce(std::uint32_t index) {
        const auto steps = show_.advance(index);
        STILLFRAME_TRY(steps);
        for (const Footstep& step : *steps) {
            STILLFRAME_TRY(footsteps_.post(show_.scene.generation(), step));
            ++report_.events_emitted;
        }
        take_pick();
        if (options_.pick && !report_.pick && !pick_in_flight_) {
            STILLFRAME_TRY(preparer_.request_pick(show_.scene, show_.camera, *options_.pick));
            pick_in_flight_ = true;
        }

        const Clock::time_point start = Clock::now();
        auto frame = preparer_.prepare(show_.scene, {.time = options_.time_of(index)});
        STILLFRAME_TRY(frame);
        report_.prepare_milliseconds.add(milliseconds_between(start, Clock::now()));
        report_.figures.add(frame->figures());
        return frame;
    }

    /// A request whose frame was dropped ends unanswered, and a later frame asks again.
    void take_pick() {
        for (const Pick& pick : preparer_.take_picks(show_.scene)) {
            pick_in_flight_ = false;
            if (pick.outcome != PickOutcome::Cancelled && pick.outcome != PickOutcome::Superseded) {
                report_.pick = pick;
            }
        }
    }

    void measure_memory(const Snapshot& frame) {
        const vulkan::RendererFigures device = renderer_.figures();
        memory_.add(frame);
        queue_.measure(memory_);
        memory_.sample(device.upload.in_flight_bytes, preparer_.retained_bytes());
        report_.device_memory_high_water =
            std::max(report_.device_memory_high_water, device.memory.allocated);
    }

    Result<> after(const Outcome& outcome) {
        if (outcome.error) {
            return Failure(*outcome.error);
        }
        const vulkan::RendererFigures drawn = renderer_.figures();
        if (outcome.completed()) {
            report_.upload_bytes.add(static_cast<double>(drawn.upload_bytes));
        }
        // A ring that grows never waits, so pictures could pile up on the device without end.
        if (drawn.memory.readbacks > options_.renderer.readback_capacity / 4) {
            STILLFRAME_TRY(renderer_.wait_idle());
        }
        return collect();
    }

    Result<> collect() {
        time_finished_frames();
        for (const vulkan::Readback& picture : renderer_.take_readbacks()) {
            STILLFRAME_TRY(sink_(picture));
        }
        return {};
    }

    /// Frames that are found finished together share the time since the last that was.
    void time_finished_frames() {
        const std::uint64_t finished =
            publisher_.figures().completed - renderer_.figures().in_flight.size();
        const std::uint64_t count = finished - report_.frame_milliseconds.count();
        if (count == 0) {
            return;
        }
        const Clock::time_point before = std::exchange(last_finish_, Clock::now());
        for (std::uint64_t i = 0; i < count; ++i) {
            report_.frame_milliseconds.add(milliseconds_between(before, last_finish_) /
                                           static_cast<double>(count));
        }
    }

    Show& show_;
    const PlayOptions& options_;
    const PictureSink& sink_;
    vulkan::Renderer& renderer_;

    TbbExecutor executor_;
    Preparer preparer_;
    CpuMeter cpu_;
    Footsteps footsteps_;
    Publisher<vulkan::Renderer, CpuMeter, Footsteps> publisher_;
    FrameQueue<vulkan::Renderer, CpuMeter, Footsteps> queue_;
    vulkan::Outputs outputs_;

    MemoryMeter memory_;
    bool pick_in_flight_ = false;
    Clock::time_point last_finish_;
    Report report_;
};

} // namespace

Result<Report> play(Show& show, const PlayOptions& options, const PictureSink& sink) {
    auto renderer = vulkan::Renderer::create(options.renderer);
    if (!renderer) {
        const bool is_named =
            renderer.error().code == ErrorCode::NoDevice && !options.renderer.device.name.empty();
        return is_named ? fail_in(renderer.error(), "--device") : Failure(renderer.error());
    }
    return Player(show, options, sink, *renderer).run();
}

} // namespace stillframe::app
