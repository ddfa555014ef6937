#pragma once

#include "measure.hpp"

#include <span>
#include <string>

namespace stillframe::bench {

/// In Markdown, lined up to be read as it is.
[[nodiscard]] std::string table_heading();
[[nodiscard]] std::string table_rows(const Comparison& comparison);

[[nodiscard]] std::string json_report(std::span<const Comparison> comparisons);

/// Bars for each workload that a peer ran too, to the scale of its slowest engine.
[[nodiscard]] std::string svg_chart(std::span<const Comparison> comparisons);

} // namespace stillframe::bench
