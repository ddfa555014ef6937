#pragma once

#include <stillframe/extract/preparer.hpp>
#include <stillframe/publish/memory.hpp>
#include <stillframe/publish/outcome.hpp>
#include <stillframe/vulkan/figures.hpp>

#include <optional>
#include <string>
#include <vector>

namespace stillframe::app {

/// Per-frame means of the snapshots' figures.
class FigureMeans {
public:
    void add(const FrameFigures& figures);

    [[nodiscard]] std::uint64_t frames() const { return frames_; }
    /// Each has a JSON pointer for its name.
    [[nodiscard]] std::vector<std::pair<std::string, double>> all() const;

private:
    std::uint64_t frames_ = 0;
    std::vector<std::pair<const char*, double>> sums_;
};

/// What a run measured.
struct Report {
    std::string device;
    Extent size;
    Distribution prepare_milliseconds;
    Distribution cpu_milliseconds; ///< A drawn frame's edits, `prepare` and `draw`, with no waits.
    /// From the device finishing one frame to its finishing the next. They add up to the whole run.
    Distribution frame_milliseconds;
    FigureMeans figures;
    RunFigures publication;
    CameraFigures device_figures;
    vulkan::DeviceTimes device_times;
    std::size_t pipelines = 0;
    std::size_t pipelines_in_frames = 0;
    OcclusionCounts occlusion;
    UploadFigures upload;
    Distribution upload_bytes; ///< What each drawn frame sent to the device.
    MemoryTerms memory_high_water;
    std::size_t device_memory_high_water = 0;
    std::uint64_t events_emitted = 0;
    std::uint64_t events_delivered = 0;
    std::optional<Pick> pick;
};

[[nodiscard]] std::string report_as_json(const Report& report);
/// A few lines for people.
[[nodiscard]] std::string report_as_text(const Report& report);

} // namespace stillframe::app
