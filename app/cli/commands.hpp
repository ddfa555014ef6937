#pragma once

#include "cli/options.hpp"

namespace stillframe::app {

[[nodiscard]] Result<> run_render(RenderOptions options);
[[nodiscard]] Result<> run_demo(DemoOptions options);
[[nodiscard]] Result<> run_info(const InfoOptions& options);

} // namespace stillframe::app
