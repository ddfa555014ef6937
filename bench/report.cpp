#include "report.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace stillframe::bench {
namespace {

constexpr const char* row_format =
    "| {:<12} | {:>8} | {:<17} | {:>9} | {:>9} | {:>7} | {:>7} | {:>7} | {:>8} | {:>8} |\n";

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
    const double length = chart::longest_bar * engine.median_ms / slowest_ms;
    return fmt::format("<rect x=\"{}\" y=\"{}\" width=\"{:.1f}\" height=\"{}\" fill=\"{}\"/>\n",
                       chart::bars_left, y, length, chart::bar_pitch - 4,
                       engine.peer ? "#aab2bd" : "#d9480f") +
           svg_text(chart::bars_left + length + 6, y + 11,
                    engine.peer ? R"(fill="#57606a")" : R"(fill="#d9480f" font-weight="bold")",
                    fmt::format("{:.3g} ms, {}", engine.median_ms, engine.engine));
}

/// Advances `y` past the group.
std::string svg_group(const Comparison& comparison, int& y) {
    const double gain = comparison.best_peer()->median_ms / comparison.ours()->median_ms;
    std::string svg = svg_text(16, y + 12, R"(font-weight="bold")", comparison.workload) +
                      svg_text(16, y + 30, R"(fill="#d9480f")", fmt::format("{:.1f}×", gain));
    const double slowest_ms =
        std::ranges::max(comparison.engines, {}, &Measurement::median_ms).median_ms;
    for (const Measurement& engine : comparison.engines) {
        svg += svg_bar(engine, slowest_ms, y);
        y += chart::bar_pitch;
    }
    y += chart::group_gap;
    return svg;
}

} // namespace

std::string table_heading() {
    return table_row("Workload", "Objects", "Engine", "Median ms", "P95 ms", "Ratio", "Visible",
                     "Entries", "B/object", "Allocs") +
           table_row("---", "--:", "---", "--:", "--:", "--:", "--:", "--:", "--:", "--:");
}

std::string table_rows(const Comparison& comparison) {
    const Measurement* ours = comparison.ours();
    std::string rows;
    for (const Measurement& engine : comparison.engines) {
        const bool has_ratio = ours != nullptr && ours != &engine;
        rows += table_row(
            comparison.workload, comparison.objects, engine.engine,
            fmt::format("{:.4f}", engine.median_ms), fmt::format("{:.4f}", engine.p95_ms),
            has_ratio ? fmt::format("{:.2f}×", engine.median_ms / ours->median_ms) : "",
            engine.visible, engine.draw_entries, fmt::format("{:.0f}", engine.bytes_per_object),
            fmt::format("{:.2f}", engine.allocations_per_frame));
    }
    return rows;
}

std::string json_report(std::span<const Comparison> comparisons) {
    auto rows = nlohmann::ordered_json::array();
    for (const Comparison& comparison : comparisons) {
        for (const Measurement& engine : comparison.engines) {
            rows.push_back({{"workload", comparison.workload},
                            {"engine", engine.engine},
                            {"objects", comparison.objects},
                            {"median_ms", engine.median_ms},
                            {"p95_ms", engine.p95_ms},
                            {"visible", engine.visible},
                            {"draw_entries", engine.draw_entries},
                            {"bytes_per_object", engine.bytes_per_object},
                            {"allocations_per_frame", engine.allocations_per_frame}});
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
        if (comparison.ours() != nullptr && comparison.best_peer() != nullptr) {
            body += svg_group(comparison, y);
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
