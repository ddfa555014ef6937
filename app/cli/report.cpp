#include "cli/report.hpp"

#include "cli/json.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stillframe::app {
namespace {

Json percentiles(const Distribution& samples) {
    return {{"p50", samples.p50()},
            {"p95", samples.p95()},
            {"p99", samples.p99()},
            {"mean", samples.mean()},
            {"max", samples.max()}};
}

Json occlusion_json(const OcclusionCounts& counts) {
    return {{"issued", counts.issued},
            {"returned", counts.returned},
            {"applied_visible", counts.applied_visible},
            {"applied_occluded", counts.applied_occluded},
            {"stale_object", counts.stale_object},
            {"wrong_camera", counts.wrong_camera},
            {"too_old", counts.too_old},
            {"stale_slot", counts.stale_slot},
            {"unknown_slot", counts.unknown_slot}};
}

Json device_times_json(const vulkan::DeviceTimes& times) {
    const auto frames = static_cast<double>(std::max<std::uint64_t>(times.frames, 1));
    return {{"submission", times.submission / frames}, {"upload", times.upload / frames},
            {"shadow", times.shadow / frames},         {"scene", times.scene / frames},
            {"occlusion", times.occlusion / frames},   {"decal", times.decal / frames},
            {"finish", times.finish / frames},         {"inspect", times.inspect / frames},
            {"passes", times.passes / frames}};
}

Json report_json(const Report& report) {
    const CameraFigures& device = report.device_figures;
    const auto counted = static_cast<double>(std::max<std::uint64_t>(device.frames_counted, 1));
    const MemoryTerms& memory = report.memory_high_water;
    Json json{
        {"device", report.device},
        {"seconds", report.frame_milliseconds.sum() / 1000},
        {"prepare_ms", percentiles(report.prepare_milliseconds)},
        {"cpu_ms", percentiles(report.cpu_milliseconds)},
        {"frame_ms", percentiles(report.frame_milliseconds)},
        {"latency_ms", percentiles(report.publication.latency_milliseconds)},
        {"device_ms", device_times_json(report.device_times)},
        {"triangles_drawn", static_cast<double>(device.total.triangles) / counted},
        {"frames",
         {{"produced", report.figures.frames()},
          {"completed", report.publication.completed},
          {"replaced", report.publication.replaced},
          {"dropped", report.publication.dropped}}},
        {"events", {{"emitted", report.events_emitted}, {"delivered", report.events_delivered}}},
        {"upload",
         {{"bytes", percentiles(report.upload_bytes)},
          {"refusals", report.upload.refusals},
          {"slots_added", report.upload.slots_added},
          {"palettes_reused", report.upload.palettes_reused},
          {"overflows", report.upload.overflows},
          {"wait_ms", percentiles(report.upload.wait_milliseconds)}}},
        {"pipelines",
         {{"warm_up", report.pipelines - report.pipelines_in_frames},
          {"in_frames", report.pipelines_in_frames}}},
        {"occlusion", occlusion_json(report.occlusion)},
        {"memory_high_water",
         {{"total", memory.total()},
          {"payloads", memory.payloads},
          {"upload", memory.upload},
          {"resources", memory.resources},
          {"scratch", memory.scratch},
          {"device", report.device_memory_high_water}}}};
    for (const auto& [pointer, mean] : report.figures.all()) {
        json[Json::json_pointer(pointer)] = mean;
    }
    return json;
}

} // namespace

void FigureMeans::add(const FrameFigures& figures) {
    const std::initializer_list<std::pair<const char*, std::size_t>> values{
        {"/objects/source", figures.source_objects},
        {"/objects/retained", figures.retained_objects},
        {"/draw_entries", figures.draw_entries},
        {"/material_versions/created", figures.material_versions_created},
        {"/material_versions/unique", figures.material_versions_unique},
        {"/material_versions/reused", figures.material_versions_reused},
        {"/poses/evaluated", figures.evaluated_characters},
        {"/poses/unique", figures.unique_poses},
        {"/poses/joints", figures.pose_joints},
        {"/payload_bytes/total", figures.payload.total()},
        {"/payload_bytes/transforms", figures.payload.transforms},
        {"/payload_bytes/instances", figures.payload.instances},
        {"/payload_bytes/draws", figures.payload.draws},
        {"/payload_bytes/palettes", figures.payload.palettes},
        {"/payload_bytes/materials", figures.payload.materials},
        {"/payload_bytes/other", figures.payload.other},
        {"/scratch_bytes", figures.scratch_bytes},
        {"/tasks", figures.tasks},
        {"/fallbacks/rejected", figures.fallbacks.rejected},
        {"/fallbacks/exceptions", figures.fallbacks.exceptions}};
    sums_.resize(values.size());
    auto sum = sums_.begin();
    for (const auto& [pointer, value] : values) {
        *sum = {pointer, sum->second + static_cast<double>(value)};
        ++sum;
    }
    ++frames_;
}

std::vector<std::pair<std::string, double>> FigureMeans::all() const {
    std::vector<std::pair<std::string, double>> means;
    means.reserve(sums_.size());
    for (const auto& [pointer, sum] : sums_) {
        means.emplace_back(pointer, sum / static_cast<double>(frames_));
    }
    return means;
}

std::string report_as_json(const Report& report) {
    return json_text(report_json(report));
}

std::string report_as_text(const Report& report) {
    const Json json = report_json(report);
    const auto figure = [&](const char* pointer) {
        return json.at(Json::json_pointer(pointer)).get<double>();
    };
    const auto timing = [&](const Distribution& samples) {
        return samples.count() == 1 ? fmt::format("{:.2f} ms, from cold", samples.mean())
                                    : fmt::format("{:.2f} ms at the median, {:.2f} at P95",
                                                  samples.p50(), samples.p95());
    };
    return fmt::format("Device     {}\n"
                       "Frames     {} of {} drawn, at {}x{}\n"
                       "Objects    {:.0f} retained of {:.0f}\n"
                       "Poses      {:.0f}, with {:.0f} joints\n"
                       "Triangles  {:.0f}\n"
                       "Snapshot   {:.0f} KiB\n"
                       "Prepare    {}\n"
                       "Frame      {}\n",
                       report.device, report.publication.completed, report.figures.frames(),
                       report.size.width, report.size.height, figure("/objects/retained"),
                       figure("/objects/source"), figure("/poses/unique"), figure("/poses/joints"),
                       figure("/triangles_drawn"), figure("/payload_bytes/total") / 1024,
                       timing(report.prepare_milliseconds), timing(report.frame_milliseconds));
}

} // namespace stillframe::app
