#pragma once

#include <stillframe/extract/preparer.hpp>

#include "extract/draws/lod_history.hpp"

#include <optional>
#include <unordered_map>
#include <vector>

namespace stillframe {

/// Whether occlusion is paying for one camera. It is judged by counts and never by timings, so a
/// run can be repeated exactly.
class OcclusionGovernor {
public:
    /// Call it once a frame. A cut ends a cooldown, since the new view may be quite different.
    [[nodiscard]] bool is_active(std::uint64_t camera_revision);
    /// For an active frame, in triangles. Results take `latency` frames to start coming.
    void record(std::uint64_t saved, std::uint64_t spent, std::uint32_t latency);

private:
    static constexpr std::uint32_t frames_per_verdict = 4;
    static constexpr std::uint32_t shortest_shot = 8;
    static constexpr std::uint32_t shortest_cooldown = 48;
    static constexpr std::uint32_t longest_cooldown = 192;

    std::uint64_t camera_revision_ = 0;
    std::uint32_t frames_unrevised_ = 0;
    std::uint32_t active_frames_ = 0;
    std::uint32_t cooldown_left_ = 0;
    std::uint32_t next_cooldown_ = shortest_cooldown;
    std::int64_t gain_ = 0;
};

/// All that a preparer remembers about one camera.
struct CameraHistory {
    LodHistory lods; ///< Under `DetailPolicy::PerView`.
    OcclusionGovernor occlusion;
    std::optional<CameraFigures> figures;
    std::uint64_t newest_pick = 0; ///< The frame for which the newest answered pick was asked.
};

/// By `CameraId::bits`.
using CameraHistories = std::unordered_map<std::uint64_t, CameraHistory>;

} // namespace stillframe
