#pragma once

#include "cli/outline.hpp"

#include <cstdint>
#include <vector>

namespace stillframe::app {

/// A tree whose branches fold. Showing it costs only the rows that are in sight.
class OutlineView {
public:
    explicit OutlineView(Outline rows);

    /// It fills the rest of the current Dear ImGui window.
    void show(const char* id);

private:
    /// True if the row was folded or unfolded.
    bool show_row(std::uint32_t index);
    void list_unfolded();

    Outline rows_;
    std::vector<bool> folded_;
    std::vector<std::uint32_t> listed_; ///< The rows that have no folded ancestor.
};

} // namespace stillframe::app
