#include "viewer/panels.hpp"
#include "viewer/widgets.hpp"

#include <fmt/format.h>

#include <array>

namespace stillframe::app {
namespace {

using namespace widgets;

void show_frames(const Readings& readings, Controls& controls) {
    heading("Frames", "Each frame is sealed here, waits in a queue, and is published to the screen "
                      "and the sound on the render thread. Latency runs from reading the input "
                      "until both have had it.");
    const RunFigures& run = readings.run;
    const auto plot_of = [](const char* name, std::span<const float> samples,
                            const Distribution& all, ImU32 color) {
        plot(name, samples, Timings::length, color);
        hint(fmt::format("Since the start: P50 {:.1f}, P95 {:.1f}, P99 {:.1f} ms", all.p50(),
                         all.p95(), all.p99()));
    };
    plot_of("Frame time", readings.timings.frame, run.frame_milliseconds, inks::green);
    plot_of("Latency", readings.timings.latency, run.latency_milliseconds, inks::violet);
    figure("Completed · lost", fmt::format("{} · {}", grouped(run.completed),
                                           grouped(run.replaced + run.dropped + run.failed)));
    hint(fmt::format("{} replaced, {} dropped, {} cancelled, {} failed", run.replaced, run.dropped,
                     run.cancelled, run.failed));
    figure(!readings.audible ? "Footsteps (silent)"
           : controls.muted  ? "Footsteps (muted)"
                             : "Footsteps",
           grouped(readings.footsteps));
    hint("Ordered events: each is delivered once, whatever becomes of its frame.");
    choice("Full queue", controls.queue, {"Wait", "Replace", "Drop"});
}

void show_snapshot(const Readings& readings, PreparerSettings& settings) {
    heading("Snapshot",
            "What this frame holds. It can never change, whatever the scene does next.");
    const FrameFigures& figures = readings.frame.figures();
    figure("Objects kept", fmt::format("{} of {}", grouped(figures.retained_objects),
                                       grouped(figures.source_objects)));
    hint("By the camera, or by a view for shadows.");
    figure("Draws · instances", fmt::format("{} · {}", grouped(readings.frame.draws().size()),
                                            grouped(figures.draw_entries)));
    figure("Poses · materials", fmt::format("{} · {}", grouped(figures.unique_poses),
                                            grouped(figures.material_versions_unique)));
    figure("Triangles", grouped(readings.drawn.triangles));
    hint("In the camera's view, as the device counted them a few frames ago.");
    figure("Sealed", fmt::format("{} in {:.2f} ms", in_bytes(figures.payload.total()),
                                 readings.prepare_milliseconds));
    choice("Culling", settings.culling, {"Off", "On"});
    choice("Detail", settings.detail, {"Shared", "Per view", "Finest"});
}

void show_ring(const vulkan::RendererFigures& figures, Controls& controls) {
    heading("Upload ring", "A slot may be written only once the device has passed its fence. Add a "
                           "delay to see the ring fill, and what each policy then does.");
    std::vector<std::string> slots(figures.upload.slots);
    for (const vulkan::FrameInFlight& frame : figures.in_flight) {
        slots.resize(std::max<std::size_t>(slots.size(), frame.slot + 1));
        slots[frame.slot] = grouped(frame.fence);
    }
    cells(slots, inks::amber);
    hint("Each slot, with the fence that it waits for.");
    figure("Fence passed", fmt::format("{} of {}", grouped(figures.completed_fence),
                                       grouped(figures.submitted_fence)));
    const UploadFigures& upload = figures.upload;
    figure("Refusals", grouped(upload.refusals));
    hint(fmt::format("{} waited, {} added a slot, {} reused palettes",
                     upload.wait_milliseconds.count(), upload.slots_added, upload.palettes_reused));
    choice("If refused", controls.upload, {"Wait", "Grow", "Reuse"});
    caption("Slow device");
    ImGui::SliderInt("##delay", &controls.device_delay, 0, 200, "%d ms", ImGuiSliderFlags_NoInput);
}

void show_tickets(const OcclusionCounts& counts, PreparerSettings& settings) {
    heading("Occlusion tickets",
            "A query's result comes back frames later, and acts only on the very object and camera "
            "that it was about. Rebuild or cut to see results turned away.");
    shares(std::array{
        Share{"Visible", counts.applied_visible, inks::green},
        Share{"Occluded", counts.applied_occluded, inks::blue},
        Share{"Stale object", counts.stale_object, inks::amber},
        Share{"Wrong camera", counts.wrong_camera, inks::violet},
        Share{"Too late", counts.too_old + counts.stale_slot + counts.unknown_slot, inks::red},
        Share{"Never run", counts.returned, inks::dim}});
    choice("Occlusion", settings.occlusion, {"Off", "Exact", "Latent"});
}

} // namespace

Extent picture_size(Extent window, const Controls& controls) {
    const auto panel = static_cast<std::uint32_t>(em(21.5F));
    const bool shown = controls.panels && window.width >= 2 * panel;
    return {window.width - (shown ? panel : 0), window.height};
}

void show_side_panel(const Readings& readings, std::span<OutlineView> outlines,
                     Controls& controls) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const auto left = static_cast<float>(readings.frame.cameras().front().size.width);
    if (left >= window.x) {
        return;
    }
    ImGui::SetNextWindowPos({left, 0});
    ImGui::SetNextWindowSize({window.x - left, window.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::Begin("side", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    ImGui::PushFont(title_font());
    text(readings.subject.empty() ? "Stillframe" : readings.subject);
    ImGui::PopFont();
    text(readings.device, inks::dim);

    constexpr std::array pages{"Figures", "Nodes", "Joints", "Parts"};
    if (!outlines.empty()) {
        controls.page = segments("page", pages, controls.page, ImGui::GetContentRegionAvail().x);
    }
    if (!outlines.empty() && controls.page > 0) {
        outlines[controls.page - 1].show(pages.at(controls.page));
    } else {
        show_frames(readings, controls);
        show_snapshot(readings, controls.preparer);
        show_ring(readings.renderer, controls);
        show_tickets(readings.tickets, controls.preparer);
    }
    ImGui::End();
}

} // namespace stillframe::app
