#include "report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace stillframe::bench {
namespace {

constexpr const char* row_format =
    "| {:<12} | {:>7} | {:<17} | {:>9} | {:>8} | {:>8} | {:>7} | {:>11} "
    "| {:>7} | {:>7} | {:>5} | {:>8} | {:>7} |\n";

template <class... Cells>
std::string table_row(const Cells&... cells) {
    return fmt::format(row_format, cells...);
}

namespace chart {
constexpr int width = 760;
constexpr int bars_left = 130;
constexpr int longest_bar = 440;
constexpr int bar_pitch = 18;
constexpr int group_gap = 14;
constexpr int top = 48;
} // namespace chart

std::string svg_text(double x, int y, std::string_view style, std::string_view text) {
    return fmt::format("<text x=\"{:.0f}\" y=\"{}\" {}>{}</text>\n", x, y, style, text);
}

std::string svg_bar(const Measurement& engine, double slowest_ms, int y) {
    const bool peer = !engine.rival.empty();
    const double length = chart::longest_bar * engine.median_ms / slowest_ms;
    return fmt::format("<rect x=\"{}\" y=\"{}\" width=\"{:.1f}\" height=\"{}\" fill=\"{}\"/>\n",
                       chart::bars_left, y, length, chart::bar_pitch - 4,
                       peer ? "#aab2bd" : "#d9480f") +
           svg_text(chart::bars_left + length + 6, y + 11,
                    peer ? R"(fill="#57606a")" : R"(fill="#d9480f" font-weight="bold")",
                    fmt::format("{:.3g} ms, {}", engine.median_ms, engine.engine));
}

/// One of our rows beside the peers that do the same work, if there are any. Advances `y` past
/// them.
std::string svg_group(const Comparison& comparison, const Measurement& ours, int& y) {
    std::vector<const Measurement*> peers;
    for (const Measurement& engine : comparison.engines) {
        if (engine.rival == ours.engine) {
            peers.push_back(&engine);
        }
    }
    if (peers.empty()) {
        return {};
    }
    const auto [best, worst] = std::ranges::minmax(peers, {}, &Measurement::median_ms);
    const double gain = best->median_ms / ours.median_ms;
    std::string svg = svg_text(16, y + 12, R"(font-weight="bold")", comparison.workload) +
                      svg_text(16, y + 30, R"(fill="#d9480f")", fmt::format("{:.1f}×", gain));
    const double slowest_ms = std::max(worst->median_ms, ours.median_ms);
    peers.insert(peers.begin(), &ours);
    for (const Measurement* engine : peers) {
        svg += svg_bar(*engine, slowest_ms, y);
        y += chart::bar_pitch;
    }
    y += chart::group_gap;
    return svg;
}

nlohmann::ordered_json json_row(const Comparison& comparison, const Measurement& engine) {
    nlohmann::ordered_json row{{"workload", comparison.workload},
                               {"engine", engine.engine},
                               {"objects", comparison.objects},
                               {"median_ms", engine.median_ms},
                               {"p95_ms", engine.p95_ms},
                               {"run_ms", engine.run_ms},
                               {"visible", engine.seen.visible},
                               {"draw_entries", engine.seen.draw_entries},
                               {"tests_per_frame", engine.tests_per_frame},
                               {"bytes_per_object", engine.bytes_per_object},
                               {"allocations_per_frame", engine.allocations_per_frame}};
    if (engine.cold_ms) {
        row["cold_ms"] = *engine.cold_ms;
    }
    if (const Measurement* baseline = comparison.baseline_of(engine)) {
        const Range range = engine.ratios_to(*baseline);
        row["ratio"] = {{"to", baseline->engine},
                        {"of_medians", engine.median_ms / baseline->median_ms},
                        {"lowest", range.lowest},
                        {"highest", range.highest}};
    }
    return row;
}

} // namespace

std::string table_heading() {
    return table_row("Workload", "Objects", "Engine", "Median ms", "P95 ms", "Cold ms", "Ratio",
                     "Range", "Visible", "Entries", "Tests", "B/object", "Allocs") +
           table_row("---", "--:", "---",
                     "--:", "--:", "--:", "--:", "--:", "--:", "--:", "--:", "--:", "--:");
}

std::string table_rows(const Comparison& comparison) {
    std::string rows;
    for (const Measurement& engine : comparison.engines) {
        std::string ratio;
        std::string range;
        if (const Measurement* baseline = comparison.baseline_of(engine)) {
            const auto [lowest, highest] = engine.ratios_to(*baseline);
            ratio = fmt::format("{:.2f}×", engine.median_ms / baseline->median_ms);
            range = fmt::format("{:.1f}–{:.1f}", lowest, highest);
        }
        rows +=
            table_row(comparison.workload, comparison.objects, engine.engine,
                      fmt::format("{:.4f}", engine.median_ms), fmt::format("{:.4f}", engine.p95_ms),
                      engine.cold_ms ? fmt::format("{:.4f}", *engine.cold_ms) : "", ratio, range,
                      engine.seen.visible, engine.seen.draw_entries,
                      fmt::format("{:.0f}", engine.tests_per_frame),
                      fmt::format("{:.0f}", engine.bytes_per_object),
                      fmt::format("{:.2f}", engine.allocations_per_frame));
    }
    return rows;
}

std::string json_report(std::span<const Comparison> comparisons) {
    auto rows = nlohmann::ordered_json::array();
    for (const Comparison& comparison : comparisons) {
        for (const Measurement& engine : comparison.engines) {
            rows.push_back(json_row(comparison, engine));
        }
    }
    return rows.dump(2) + '\n';
}

std::string svg_chart(std::span<const Comparison> comparisons) {
    std::string body = svg_text(16, 26, R"(font-size="14")",
                                "Median CPU time of one frame, and how many times faster "
                                "Stillframe is than the better peer");
    int y = chart::top;
    for (const Comparison& comparison : comparisons) {
        for (const Measurement& engine : comparison.engines) {
            body += svg_group(comparison, engine, y);
        }
    }
    return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" )"
                       R"(viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12">)"
                       "\n"
                       R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
                       "\n{2}</svg>\n",
                       chart::width, y, body);
}

} // namespace stillframe::bench
