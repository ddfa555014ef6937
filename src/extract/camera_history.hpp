#pragma once

#include <stillframe/extract/preparer.hpp>

#include "extract/held_densities.hpp"

#include <optional>
#include <unordered_map>
#include <vector>

namespace stillframe {

/// Whether occlusion is paying for one camera. It is judged by counts and never by timings, so a
/// run can be repeated exactly.
class OcclusionAccount {
public:
    /// Call it once a frame. A cut ends a rest, since the new view may be quite different.
    [[nodiscard]] bool is_active(std::uint64_t camera_revision);
    /// For an active frame, in triangles. Results take `latency` frames to start coming.
    void record(std::uint64_t saved, std::uint64_t spent, std::uint32_t latency);

private:
    static constexpr std::uint32_t frames_per_verdict = 4;
    static constexpr std::uint32_t shortest_shot = 8;
    static constexpr std::uint32_t shortest_rest = 48;
    static constexpr std::uint32_t longest_rest = 192;

    std::uint64_t camera_revision_ = 0;
    std::uint32_t frames_unrevised_ = 0;
    std::uint32_t active_frames_ = 0;
    std::uint32_t rest_left_ = 0;
    std::uint32_t next_rest_ = shortest_rest;
    std::int64_t profit_ = 0;
};

/// All that a preparer remembers about one camera.
struct CameraHistory {
    HeldDensities held_densities;
    OcclusionAccount occlusion;
    std::optional<CameraFigures> figures;
    std::uint64_t newest_pick = 0; ///< The frame for which the newest answered pick was asked.
};

/// By `CameraId::bits`.
using CameraHistories = std::unordered_map<std::uint64_t, CameraHistory>;

} // namespace stillframe
