#include "viewer/outline_view.hpp"

#include "viewer/widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace stillframe::app {

OutlineView::OutlineView(Outline rows) : rows_(std::move(rows)), folded_(rows_.size()) {
    list_unfolded();
}

void OutlineView::list_unfolded() {
    listed_.clear();
    std::uint32_t deepest = no_index;
    for (std::uint32_t index = 0; index < rows_.size(); ++index) {
        if (rows_[index].depth <= deepest) {
            listed_.push_back(index);
            deepest = folded_[index] ? rows_[index].depth : no_index;
        }
    }
}

bool OutlineView::show_row(std::uint32_t index) {
    constexpr std::uint32_t deepest_indent = 32;
    const auto& [name, remark, depth] = rows_[index];
    const bool is_leaf = index + 1 == rows_.size() || rows_[index + 1].depth <= depth;
    ImGui::PushID(static_cast<int>(index));
    ImGui::SetCursorPosX(em(0.7F) * static_cast<float>(std::min(depth, deepest_indent)));
    ImGui::BeginGroup();
    ImGui::SetNextItemOpen(!folded_[index]);
    const bool is_open = ImGui::TreeNodeEx(
        "row", ImGuiTreeNodeFlags_NoTreePushOnOpen | (is_leaf ? ImGuiTreeNodeFlags_Leaf : 0), "%s",
        name.c_str());
    if (!remark.empty()) {
        ImGui::SameLine();
        widgets::text(remark, inks::dim);
    }
    ImGui::EndGroup();
    widgets::hint(fmt::format("{}: {}{}{}", index, name, remark.empty() ? "" : "\n", remark));
    ImGui::PopID();

    const bool was_folded = folded_[index];
    folded_[index] = !is_open;
    return folded_[index] != was_folded;
}

void OutlineView::show(const char* id) {
    ImGui::BeginChild(id, {0, 0}, false, ImGuiWindowFlags_HorizontalScrollbar);
    if (rows_.empty()) {
        widgets::text("The file has none.", inks::dim);
    }
    bool has_changed = false;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(listed_.size()));
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            has_changed |= show_row(listed_[row]);
        }
    }
    ImGui::EndChild();
    if (has_changed) {
        list_unfolded();
    }
}

} // namespace stillframe::app
