#include "measure.hpp"

#include "heap.hpp"
#include "reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>

namespace stillframe::bench {
namespace {

double percentile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values[static_cast<std::size_t>(std::ceil(share * double(values.size()))) - 1];
}

/// Room for every object's matrices, and as much again for a list of indices into them.
std::vector<Matrix3x4> upload_buffer_for(const Workload& workload) {
    std::size_t bones = 0;
    for (const Skeleton& skeleton : workload.skeletons) {
        bones = std::max(bones, skeleton.bones.size());
    }
    return std::vector<Matrix3x4>(workload.objects.size() * (bones + 2));
}

/// The runs of one contender.
class Series {
public:
    Series(const Contender& contender, const Setting& setting, const Plan& plan)
        : contender_(contender), setting_(setting), plan_(plan) {}

    void run() {
        try {
            run_frames();
        } catch (const std::exception& fault) {
            throw std::runtime_error(fmt::format("{}: {}", contender_.name, fault.what()));
        }
    }

    [[nodiscard]] Measurement result() const {
        return {.engine = contender_.name,
                .peer = contender_.peer,
                .median_ms = percentile(medians_, 0.5),
                .p95_ms = percentile(times_, 0.95),
                .visible = visible_,
                .draw_entries = draw_entries_,
                .bytes_per_object = double(bytes_) / double(setting_.workload.objects.size()),
                .allocations_per_frame = double(allocations_) / double(times_.size())};
    }

private:
    void run_frames() {
        tidy_heap();
        std::optional<Reference> reference;
        if (medians_.empty()) {
            reference.emplace(setting_.workload);
        }
        const std::unique_ptr<Engine> engine = contender_.make(setting_);
        const std::size_t heap_before = heap_bytes();
        engine->build_scene();

        for (std::uint32_t frame = 0; frame < plan_.warm_up_frames + plan_.timed_frames; ++frame) {
            const Changes changes = setting_.workload.changes(frame);
            engine->stage(changes);
            if (frame < plan_.warm_up_frames) {
                engine->run_frame(changes);
            } else {
                time_frame(*engine, changes);
            }
            if (reference) {
                reference->apply(changes);
                if (is_checked(frame)) {
                    check_frame(*engine, *reference, changes);
                }
            }
        }
        bytes_ = heap_bytes() - heap_before;
        medians_.push_back(percentile({times_.end() - plan_.timed_frames, times_.end()}, 0.5));
    }

    /// A check empties the caches, so none comes just before a timed frame.
    [[nodiscard]] bool is_checked(std::uint32_t frame) const {
        return plan_.check_every_frame || frame < 2 ||
               frame + 1 == plan_.warm_up_frames + plan_.timed_frames;
    }

    void time_frame(Engine& engine, const Changes& changes) {
        const std::size_t allocations_before = allocation_count();
        const auto start = std::chrono::steady_clock::now();
        engine.run_frame(changes);
        const auto end = std::chrono::steady_clock::now();
        allocations_ += allocation_count() - allocations_before;
        times_.push_back(std::chrono::duration<double, std::milli>(end - start).count());
    }

    void check_frame(const Engine& engine, const Reference& reference, const Changes& changes) {
        const Output output = engine.output();
        reference.check(output, changes);
        visible_ = output.cameras[0].size();
        draw_entries_ = 0;
        for (const auto* views : {&output.cameras, &output.cascades}) {
            for (const auto& view : *views) {
                draw_entries_ += view.size();
            }
        }
    }

    const Contender& contender_;
    const Setting& setting_;
    const Plan& plan_;
    std::vector<double> times_;
    std::vector<double> medians_;
    std::size_t visible_ = 0;
    std::size_t draw_entries_ = 0;
    std::size_t bytes_ = 0;
    std::size_t allocations_ = 0;
};

} // namespace

const Measurement* Comparison::ours() const {
    const auto found = std::ranges::find(engines, our_name, &Measurement::engine);
    return found == engines.end() ? nullptr : &*found;
}

const Measurement* Comparison::best_peer() const {
    const Measurement* best = nullptr;
    for (const Measurement& engine : engines) {
        if (engine.peer && (best == nullptr || engine.median_ms < best->median_ms)) {
            best = &engine;
        }
    }
    return best;
}

Comparison compare(const Recipe& recipe, double scale, std::span<const Contender> contenders,
                   const Plan& plan) {
    const Workload workload =
        recipe.make(static_cast<std::uint32_t>(std::ceil(recipe.object_count * scale)));
    std::vector<Matrix3x4> upload = upload_buffer_for(workload);
    const Setting setting{workload, upload};

    std::vector<Series> all;
    for (const Contender& contender : contenders) {
        if (recipe.for_peers || !contender.peer) {
            all.emplace_back(contender, setting, plan);
        }
    }
    try {
        for (std::uint32_t run = 0; run < plan.runs; ++run) {
            std::ranges::for_each(all, &Series::run);
        }
    } catch (const std::exception& fault) {
        throw std::runtime_error(fmt::format("{} on {}", recipe.name, fault.what()));
    }

    Comparison comparison{recipe.name, workload.objects.size()};
    for (const Series& series : all) {
        comparison.engines.push_back(series.result());
    }
    return comparison;
}

} // namespace stillframe::bench
