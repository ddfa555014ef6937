#pragma once

#include "extract/camera_history.hpp"
#include "extract/instances.hpp"

namespace stillframe {

/// Moves instances to the buckets of their detail levels.
///
/// It works in density: the pixels that one metre of an object covers. A camera holds each object's
/// density until the true one is out by more than the hysteresis. So every threshold of every part
/// gets a dead band, for one number an object.
class Detail {
public:
    explicit Detail(ArrayLedger& ledger) : needed_(ledger), chosen_(ledger) {}

    /// Forgets the choices so far, so that the next camera's are free to be coarser.
    void start(const Extracted& frame);
    /// For all that a camera's views hold. Where a camera since `start` chose finer, that stays.
    void choose(const Extracted& frame, std::uint32_t camera, CameraHistory& history);

    /// Gives an object that is seen from several origins the finest level chosen at any of them.
    void agree_across_origins(const Extracted& frame);

private:
    ReusedArray<Lanes> needed_; ///< By copy: what the camera's views hold.
    ReusedArray<Lanes> chosen_; ///< By copy: what has a level already.
};

} // namespace stillframe
