#pragma once

#include <stillframe/base/ids.hpp>
#include <stillframe/base/shared.hpp>

#include <cstdint>
#include <span>
#include <utility>

namespace stillframe {

/// What a device counted while it drew one camera's view.
struct DeviceFigures {
    std::uint64_t triangles = 0;
    double milliseconds = 0.0;
};

/// What a renderer found under a pick's pixel.
struct PickSample {
    std::uint32_t instance = no_index; ///< Among that frame's instances; `no_index` for nothing.
    float depth = 0.0F;                ///< In metres along the camera's axis.
    /// In place of `instance`, for a renderer that reads blocks: an index into the frame's entries.
    std::uint32_t entry = no_index;
};

/// How a renderer sends a frame's results back to the preparer that made it. Keep a copy for as
/// long as the device has the frame, which may be longer than the snapshot or the preparer lives.
///
/// Results wait here until the preparer next looks, and it then checks that they still apply. When
/// the last copy is destroyed, whatever was not answered is released, so a dropped frame leaks
/// nothing. Every call is safe on any thread. A repeated answer, or an index that the frame does
/// not have, is ignored.
class Reply {
public:
    /// A reply that ignores every answer.
    Reply() = default;
    /// For the library's own use. Get a reply from `Snapshot::reply`.
    explicit Reply(detail::Shared state) : state_(std::move(state)) {}

    /// Reports how many samples passed in each of the frame's occlusion tests, from `first_test`
    /// on.
    void occlusion(std::uint32_t first_test, std::span<const std::uint64_t> samples) const;
    /// Answers the element of `Snapshot::picks` that has that index.
    void pick(std::uint32_t index, const PickSample& sample) const;
    /// Reports what the device counted for the view that has that index.
    void figures(std::uint32_t view, const DeviceFigures& figures) const;
    /// The device died with this frame: its picks end as cancelled, and every ticket is void.
    void device_lost() const;

private:
    detail::Shared state_;
};

} // namespace stillframe
