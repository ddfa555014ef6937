#include "flat/contests.hpp"
#include "ordinary/contests.hpp"
#include "pictures/races.hpp"
#include "pictures/shoot.hpp"
#include "report.hpp"

#include <stillframe/tbb/executor.hpp>

#include <CLI/CLI.hpp>
#include <hwy/targets.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

namespace stillframe::bench {
namespace {

struct Options {
    std::vector<std::string> workloads;
    std::vector<std::string> engines;
    std::vector<double> scales;
    Variation variation;
    std::size_t workers = 0;
    Plan plan;
    bool avx2 = false;
    bool json = false;
    std::string chart;
};

std::vector<std::string> workload_names() {
    std::vector<std::string> names = ordinary_names();
    std::ranges::copy(flat_names(), std::back_inserter(names));
    return names;
}

void declare_scene_options(CLI::App& app, Variation& variation) {
    auto* group = app.add_option_group("Ordinary scenes");
    group->add_option("--seed", variation.seed,
                      "Other than 0, varies their sizes, models and order of handles");
    const auto add_file = [&](const char* name, auto& file, const char* use) {
        group->add_option(name, file, use)->check(CLI::ExistingFile);
    };
    add_file("--building", variation.buildings, "glTF files for district, aerial and street");
    add_file("--car", variation.car, "A glTF file for district, varied and street");
    add_file("--character", variation.character,
             "A glTF file with clips, for district, varied, knights and street");
    add_file("--tree", variation.tree, "A glTF file for forest");
    add_file("--level", variation.level, "A glTF file for level, seen from its origin");
}

void declare_repeats(CLI::App& app, Plan& plan) {
    app.add_option("--runs", plan.runs, "How many times each engine runs")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    app.add_option("--frames", plan.timed_frames, "Timed frames in each run")
        ->check(CLI::Range(1, 1'000'000))
        ->capture_default_str();
}

void declare_options(CLI::App& app, Options& options) {
    app.add_option("--workload", options.workloads, "Run only these")
        ->delimiter(',')
        ->check(CLI::IsMember(workload_names()));
    app.add_option("--engine", options.engines, "Run only these, where they can")
        ->delimiter(',')
        ->check(
            CLI::IsMember({engines::stillframe, engines::serial, engines::awake, engines::gather,
                           engines::draw, engines::ogre, engines::osg, engines::filament}));
    app.add_option("--workers", options.workers, "Stillframe's threads; 0 uses no executor")
        ->check(CLI::Range(0, 1024));
    app.add_option("--scale", options.scales, "Multiply the number of objects by each of these")
        ->delimiter(',')
        ->check(CLI::Range(1e-4, 100.0));
    declare_repeats(app, options.plan);
    app.add_option("--cold-frames", options.plan.cold_frames,
                   "More frames of an ordinary scene, each after 64 MB has swept the caches")
        ->check(CLI::Range(0, 1'000'000))
        ->capture_default_str();
    app.add_flag("--avx2", options.avx2, "Keep Stillframe's kernels to AVX2 and below");
    auto* json = app.add_flag("--json", options.json, "Print JSON in place of the table");
    auto* chart = app.add_option("--chart", options.chart, "Also write a chart to this SVG file");
    auto* unchecked = app.add_flag_callback(
        "--no-check", [&] { options.plan.checking = Checking::Off; },
        "Check and count nothing, so that a profile holds only frames");
    app.add_flag_callback(
           "--check", [&] { options.plan.checking = Checking::EveryFrame; },
           "Check every frame of small scenes against the reference, and report no times")
        ->excludes(json)
        ->excludes(chart)
        ->excludes(unchecked);
    declare_scene_options(app, options.variation);
}

CLI::App* declare_pictures(CLI::App& app, RaceOptions& options) {
    CLI::App* command = app.add_subcommand(
        "pictures", "Time whole frames on a software driver, against MuJoCo and Filament");
    command->fallthrough();
    command->add_option("--scene", options.shoots, "Run only these")
        ->delimiter(',')
        ->check(CLI::IsMember(shoot_names()));
    command->add_option("--model", options.model, "A glTF file for the scene model")
        ->check(CLI::ExistingFile);
    command->add_option("--save", options.folder, "Put each engine's last picture in this folder")
        ->check(CLI::ExistingDirectory);
    declare_repeats(*command, options.plan);
    return command;
}

void require_in_build(const std::string& engine) {
    const std::initializer_list<std::string_view> missing{
#ifndef STILLFRAME_BENCH_OGRE
        engines::ogre,
#endif
#ifndef STILLFRAME_BENCH_OSG
        engines::osg,
#endif
#ifndef STILLFRAME_BENCH_FILAMENT
        engines::filament,
#endif
    };
    require(std::ranges::count(missing, engine) == 0,
            "{} is not in this build; scripts/bench installs it", engine);
}

Contest contest_of(const std::string& workload, double scale, const Options& options,
                   Executor* executor) {
    Contest contest = std::ranges::count(flat_names(), workload) > 0
                          ? flat_contest(workload, scale, executor)
                          : ordinary_contest(workload, scale, options.variation, executor);
    std::erase_if(contest.contenders, [&](const Contender& contender) {
        return options.engines.empty() ? contender.only_if_named
                                       : std::ranges::count(options.engines, contender.name) == 0;
    });
    return contest;
}

void print_progress(const Options& options, const Comparison& comparison) {
    if (options.plan.checking == Checking::EveryFrame) {
        for (const Measurement& engine : comparison.engines) {
            fmt::print("{} on {} is right: {} instances drawn of {} objects\n", comparison.workload,
                       engine.engine, engine.seen.visible, comparison.objects);
        }
    } else if (!options.json) {
        fmt::print("{}", table_rows(comparison));
    }
    std::fflush(stdout);
}

void write_chart(const std::string& path, std::span<const Comparison> comparisons) {
    if (!(std::ofstream(path) << svg_chart(comparisons) << std::flush)) {
        throw std::runtime_error("cannot write the chart to " + path);
    }
}

void run_benchmark(Options options) {
    std::ranges::for_each(options.engines, require_in_build);
    const bool checking = options.plan.checking == Checking::EveryFrame;
    if (options.scales.empty()) {
        options.scales = {checking ? 0.05 : 1.0};
    }
    if (checking) {
        options.plan.runs = 1;
        options.plan.cold_frames = 0;
    } else if (!options.json) {
        fmt::print("{}", table_heading());
    }
    if (options.avx2) {
        hwy::DisableTargets(HWY_AVX2 - 1); // Better targets have lower bits.
    }
    options.plan.by_wall_clock = options.workers > 0;
    const auto executor =
        options.workers > 0 ? std::make_unique<TbbExecutor>(options.workers) : nullptr;

    std::vector<Comparison> comparisons;
    for (const std::string& workload : workload_names()) {
        if (options.workloads.empty() || std::ranges::count(options.workloads, workload) > 0) {
            for (const double scale : options.scales) {
                comparisons.push_back(
                    compare(contest_of(workload, scale, options, executor.get()), options.plan));
                print_progress(options, comparisons.back());
            }
        }
    }
    if (options.json) {
        fmt::print("{}", json_report(comparisons));
    }
    if (!options.chart.empty()) {
        write_chart(options.chart, comparisons);
    }
}

} // namespace
} // namespace stillframe::bench

int main(int argc, char** argv) {
    CLI::App app("Times one frame's CPU work in Stillframe, and in each peer that is installed");
    app.footer(
        R"(stillframe          edits and prepare; a flat workload then copies what a renderer needs
stillframe-draw     edits, prepare and Renderer::draw, with nothing run on the device
stillframe-gather   ends by writing each instance in the order of the draws, as the peers do
stillframe-awake    plans occlusion tests in every frame, where the default rests if none pays
stillframe-serial   ignores --workers

Times are CPU time, or with --workers the time that passes. Median is the median frame of an
engine's quickest run, since a busy machine only ever adds time. Ratio is an engine's median over
stillframe's, and Filament's over stillframe-draw's; Range is its least and most over the runs.
Entries counts an instance once for each view that draws it. Tests (of occlusion) and Allocs are per
timed frame. B/object is heap bytes. With a renderer, it and Allocs include the driver's.)");
    stillframe::bench::Options options;
    declare_options(app, options);
    stillframe::bench::RaceOptions races;
    const CLI::App* pictures = stillframe::bench::declare_pictures(app, races);
    try {
        app.parse(argc, argv);
        if (pictures->parsed()) {
            race_pictures(races, options.variation);
        } else {
            run_benchmark(options);
        }
        return 0;
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    } catch (const std::exception& error) {
        fmt::print(stderr, "stillframe-bench: {}\n", error.what());
        return 1;
    }
}
