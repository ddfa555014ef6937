#include "report.hpp"

#include <stillframe/tbb/executor.hpp>

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

namespace stillframe::bench {
namespace {

constexpr const char* serial_name = "stillframe-serial";

struct Options {
    std::vector<std::string> workloads;
    std::vector<std::string> engines;
    std::vector<double> scales;
    std::size_t workers = 0;
    Plan plan;
    bool avx2 = false;
    bool json = false;
    std::string chart;
};

void declare_options(CLI::App& app, Options& options) {
    std::vector<std::string> workloads;
    for (const Recipe& recipe : recipes()) {
        workloads.push_back(recipe.name);
    }
    app.add_option("--workload", options.workloads, "Run only these")
        ->delimiter(',')
        ->check(CLI::IsMember(workloads));
    app.add_option("--engine", options.engines,
                   "Run only these. stillframe-serial ignores --workers, for comparison")
        ->delimiter(',')
        ->check(CLI::IsMember({our_name, serial_name, "ogre-next", "osg"}));
    app.add_option("--workers", options.workers, "Stillframe's threads; 0 uses no executor")
        ->check(CLI::Range(0, 1024));
    app.add_option("--scale", options.scales, "Multiply the number of objects by each of these")
        ->delimiter(',')
        ->check(CLI::Range(1e-4, 100.0));
    app.add_option("--runs", options.plan.runs, "How many times each engine runs")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    app.add_option("--frames", options.plan.timed_frames, "Timed frames in each run")
        ->check(CLI::Range(1, 1'000'000))
        ->capture_default_str();
    app.add_flag("--avx2", options.avx2, "Keep Stillframe's kernels to AVX2 and below");
    auto* json = app.add_flag("--json", options.json, "Print JSON in place of the table");
    auto* chart = app.add_option("--chart", options.chart, "Also write a chart to this SVG file");
    app.add_flag("--check", options.plan.check_every_frame,
                 "Check every frame of small scenes against the reference, and report no times")
        ->excludes(json)
        ->excludes(chart);
}

std::vector<Contender> choose_contenders(const Options& options, Executor* executor) {
    std::vector<Contender> built{
        {our_name,
         [executor](const Setting& setting) { return make_stillframe(setting, executor); }},
#ifdef STILLFRAME_BENCH_OGRE
        {"ogre-next", make_ogre, true},
#endif
#ifdef STILLFRAME_BENCH_OSG
        {"osg", make_osg, true},
#endif
    };
    if (options.engines.empty()) {
        return built;
    }
    built.push_back(
        {serial_name, [](const Setting& setting) { return make_stillframe(setting, nullptr); }});

    std::vector<Contender> chosen;
    for (const std::string& name : options.engines) {
        const auto found = std::ranges::find(built, name, &Contender::name);
        if (found == built.end()) {
            throw std::runtime_error(name + " is not in this build; scripts/bench installs it");
        }
        chosen.push_back(*found);
    }
    return chosen;
}

void print_progress(const Options& options, const Comparison& comparison) {
    if (options.plan.check_every_frame) {
        for (const Measurement& engine : comparison.engines) {
            fmt::print("{} on {} is right: {} of {} objects drawn\n", comparison.workload,
                       engine.engine, engine.visible, comparison.objects);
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
    const bool checking = options.plan.check_every_frame;
    if (options.scales.empty()) {
        options.scales = {checking ? 0.05 : 1.0};
    }
    if (checking) {
        options.plan.runs = 1;
    } else if (!options.json) {
        fmt::print("{}", table_heading());
    }
    if (options.avx2) {
        hwy::DisableTargets(HWY_AVX2 - 1); // Better targets have lower bits.
    }
    const auto executor =
        options.workers > 0 ? std::make_unique<TbbExecutor>(options.workers) : nullptr;
    const std::vector<Contender> contenders = choose_contenders(options, executor.get());

    std::vector<Comparison> comparisons;
    for (const Recipe& recipe : recipes()) {
        if (options.workloads.empty() || std::ranges::count(options.workloads, recipe.name) > 0) {
            for (const double scale : options.scales) {
                comparisons.push_back(compare(recipe, scale, contenders, options.plan));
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
    app.footer("Ratio is an engine's median over Stillframe's. Entries counts an instance once for "
               "each view that draws it.\nB/object is heap bytes. Allocs is per timed frame.");
    stillframe::bench::Options options;
    declare_options(app, options);
    try {
        app.parse(argc, argv);
        run_benchmark(options);
        return 0;
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    } catch (const std::exception& error) {
        fmt::print(stderr, "stillframe-bench: {}\n", error.what());
        return 1;
    }
}
