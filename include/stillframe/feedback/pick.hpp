#pragma once

#include <stillframe/base/ids.hpp>
#include <stillframe/base/math.hpp>

#include <cstdint>

namespace stillframe {

/// Names one request for a pick.
using PickId = Identity<struct PickTag>;

/// How a pick ended.
enum class PickOutcome : std::uint8_t {
    Hit,
    Miss,       ///< Nothing was drawn under the pixel.
    ObjectGone, ///< Something was, and it has been destroyed since.
    Superseded, ///< A request from a later frame, on the same camera, was answered first.
    Cancelled,  ///< The device, the camera or the scene went, or no renderer drew the view.
};

/// The answer to `Preparer::request_pick`. Each request gets exactly one.
struct Pick {
    PickId id;
    CameraId camera;
    glm::uvec2 pixel{0};
    PickOutcome outcome = PickOutcome::Cancelled;
    std::uint64_t frame = 0; ///< The sequence of the frame that was looked at.

    // For `Hit` and `ObjectGone`, as they were in that frame.
    ObjectId object;
    std::uint32_t part = 0;
    std::uint64_t user_data = 0;
    glm::dvec3 position{0.0};
};

} // namespace stillframe
