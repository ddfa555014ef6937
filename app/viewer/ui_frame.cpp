#include "viewer/ui_frame.hpp"

#include <imgui.h>

#include <span>

namespace stillframe::app {

UiFrame copy_of(const ImDrawData& data) {
    UiFrame frame;
    frame.vertices.reserve(static_cast<std::size_t>(data.TotalVtxCount));
    frame.indices.reserve(static_cast<std::size_t>(data.TotalIdxCount));
    for (int each = 0; each < data.CmdListsCount; ++each) {
        const ImDrawList& list = *data.CmdLists[each];
        const auto first_vertex = static_cast<std::uint32_t>(frame.vertices.size());
        for (const ImDrawVert& vertex : list.VtxBuffer) {
            frame.vertices.push_back(
                {{vertex.pos.x, vertex.pos.y}, {vertex.uv.x, vertex.uv.y}, vertex.col});
        }
        for (const ImDrawCmd& command : list.CmdBuffer) {
            frame.batches.push_back({.first = static_cast<std::uint32_t>(frame.indices.size()),
                                     .count = command.ElemCount,
                                     .clip_min = {command.ClipRect.x, command.ClipRect.y},
                                     .clip_max = {command.ClipRect.z, command.ClipRect.w}});
            for (const ImDrawIdx index :
                 std::span(list.IdxBuffer.Data + command.IdxOffset, command.ElemCount)) {
                frame.indices.push_back(first_vertex + command.VtxOffset + index);
            }
        }
    }
    return frame;
}

} // namespace stillframe::app
