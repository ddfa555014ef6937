#include "measure.hpp"

#include "heap.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>

namespace stillframe::bench {
namespace {

double percentile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values[static_cast<std::size_t>(std::ceil(share * double(values.size()))) - 1];
}

double now_ms(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return double(time.tv_sec) * 1e3 + double(time.tv_nsec) * 1e-6;
}

/// Pushes all else out of the caches, as the rest of a game's frame would.
class CacheSweeper {
public:
    void sweep() {
        for (Line& line : lines_) {
            line.word = line.word + 1;
        }
    }

private:
    struct alignas(64) Line {
        volatile std::uint32_t word = 0;
    };
    std::vector<Line> lines_ = std::vector<Line>((std::size_t{64} << 20) / sizeof(Line));
};

/// The runs of one contender.
class Series {
public:
    /// Without a sweeper there are no cold frames.
    Series(const Contender& contender, const Plan& plan, CacheSweeper* sweeper)
        : contender_(contender), plan_(plan), sweeper_(sweeper),
          warm_end_(plan.warm_up_frames + plan.timed_frames),
          end_(warm_end_ + (sweeper != nullptr ? plan.cold_frames : 0)) {}

    void run() {
        try {
            run_frames();
        } catch (const std::exception& fault) {
            throw std::runtime_error(fmt::format("{}: {}", contender_.name, fault.what()));
        }
    }

    [[nodiscard]] std::size_t objects() const { return objects_; }

    [[nodiscard]] Measurement result() const {
        const auto frames = double(times_.size());
        return {.engine = contender_.name,
                .rival = contender_.rival,
                .run_ms = medians_,
                .median_ms = std::ranges::min(medians_),
                .p95_ms = percentile(times_, 0.95),
                .cold_ms = cold_medians_.empty() ? std::nullopt
                                                 : std::optional(std::ranges::min(cold_medians_)),
                .seen = seen_,
                .bytes_per_object = bytes_ / double(objects_),
                .allocations_per_frame = double(allocations_) / frames,
                .tests_per_frame = double(tests_) / frames};
    }

private:
    struct Sample {
        double ms = 0.0;
        std::size_t allocations = 0;
    };

    void run_frames() {
        tidy_heap();
        const std::unique_ptr<Trial> trial = contender_.make();
        const std::size_t heap_before = heap_bytes();
        objects_ = trial->build_scene();

        std::vector<double> cold_times;
        for (std::uint32_t frame = 0; frame < end_; ++frame) {
            trial->stage(frame);
            if (frame >= warm_end_) {
                sweeper_->sweep();
            }
            const Sample sample = time_frame(*trial);
            const std::size_t tests = trial->finish_frame();
            if (frame >= warm_end_) {
                cold_times.push_back(sample.ms);
            } else if (frame >= plan_.warm_up_frames) {
                times_.push_back(sample.ms);
                allocations_ += sample.allocations;
                tests_ += tests;
            }
            if (frame + 1 == warm_end_) {
                bytes_ = double(heap_bytes()) - double(heap_before);
            }
            if (is_checked(frame)) {
                seen_ = trial->check();
            }
        }
        medians_.push_back(percentile({times_.end() - plan_.timed_frames, times_.end()}, 0.5));
        if (!cold_times.empty()) {
            cold_medians_.push_back(percentile(cold_times, 0.5));
        }
    }

    /// A check empties the caches, so none comes just before a warm frame that is timed.
    [[nodiscard]] bool is_checked(std::uint32_t frame) const {
        return plan_.checking == Checking::EveryFrame ||
               (plan_.checking == Checking::FirstRun && medians_.empty() &&
                (frame < 2 || frame + 1 == warm_end_));
    }

    Sample time_frame(Trial& trial) const {
        const clockid_t cpu =
            contender_.has_threads ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_THREAD_CPUTIME_ID;
        const std::size_t allocations_before = allocation_count();
        const double cpu_start = now_ms(cpu);
        const double start = now_ms(CLOCK_MONOTONIC);
        trial.run_frame();
        const double passed = now_ms(CLOCK_MONOTONIC) - start;
        const double used = now_ms(cpu) - cpu_start;
        const std::size_t allocations = allocation_count() - allocations_before;
        if (plan_.by_wall_clock) {
            return {passed, allocations};
        }
        // A thread cannot use more time than passes, and its own clock takes a microsecond to read.
        return {contender_.has_threads ? used : std::min(used, passed), allocations};
    }

    const Contender& contender_;
    const Plan& plan_;
    CacheSweeper* sweeper_;
    std::uint32_t warm_end_;
    std::uint32_t end_;

    std::vector<double> times_;
    std::vector<double> medians_;
    std::vector<double> cold_medians_;
    Seen seen_;
    std::size_t objects_ = 0;
    double bytes_ = 0.0;
    std::size_t allocations_ = 0;
    std::size_t tests_ = 0;
};

} // namespace

Range Measurement::ratios_to(const Measurement& other) const {
    std::vector<double> ratios(run_ms.size());
    std::ranges::transform(run_ms, other.run_ms, ratios.begin(), std::divides{});
    const auto [lowest, highest] = std::ranges::minmax(ratios);
    return {lowest, highest};
}

const Measurement* Comparison::find(std::string_view engine) const {
    const auto found = std::ranges::find(engines, engine, &Measurement::engine);
    return found == engines.end() ? nullptr : &*found;
}

const Measurement* Comparison::baseline_of(const Measurement& engine) const {
    const Measurement* baseline = find(engine.rival.empty() ? engines::stillframe : engine.rival);
    return baseline == &engine ? nullptr : baseline;
}

Comparison compare(const Contest& contest, const Plan& plan) {
    const auto sweeper =
        contest.also_cold && plan.cold_frames > 0 ? std::make_unique<CacheSweeper>() : nullptr;
    std::vector<Series> all;
    all.reserve(contest.contenders.size());
    for (const Contender& contender : contest.contenders) {
        all.emplace_back(contender, plan, sweeper.get());
    }
    try {
        for (std::uint32_t run = 0; run < plan.runs; ++run) {
            std::ranges::for_each(all, &Series::run);
        }
    } catch (const std::exception& fault) {
        throw std::runtime_error(fmt::format("{} on {}", contest.workload, fault.what()));
    }

    Comparison comparison{contest.workload};
    for (const Series& series : all) {
        comparison.objects = series.objects();
        comparison.engines.push_back(series.result());
    }
    return comparison;
}

} // namespace stillframe::bench
