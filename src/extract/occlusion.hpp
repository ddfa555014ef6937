#pragma once

#include <stillframe/feedback/occlusion_coordinator.hpp>

#include "extract/camera_history.hpp"
#include "extract/instances.hpp"

namespace stillframe {

/// Objects of one of a camera's hits that are expected to be hidden, and the test that will tell.
struct Deferral {
    std::uint32_t hit = 0;
    std::uint32_t test = 0;
    Lanes lanes = 0;
};

/// Spends a camera's budget of tests where they can save most: on whole cells of the spatial index,
/// and on the heavy objects that move or that stand in a cell which is in sight.
class Occlusion {
public:
    explicit Occlusion(ArrayLedger& ledger) : candidates_(ledger), deferrals_(ledger) {}

    /// Adds the camera's tests to the frame. The result is in the order of its hits, and is good
    /// until the next call.
    [[nodiscard]] std::span<const Deferral> plan_tests(const Extracted& frame, std::uint32_t camera,
                                                       CameraHistory& history,
                                                       OcclusionCoordinator& coordinator);

    void forget_scene() { cell_boxes_ = {}; }

private:
    struct Candidate {
        std::uint32_t order = 0;
        std::uint32_t hit = 0;
        Lanes lanes = 0;
        Revised subject;
        std::uint64_t triangles = 0;
        bool is_cell = false;
        bool hidden = false;
    };

    struct CellBox {
        Revised of;
        Box box;
    };

    void gather_candidates(const Extracted& frame, std::uint32_t camera,
                           const OcclusionCoordinator& coordinator);
    void keep_the_best(std::size_t budget);
    [[nodiscard]] const Box& box_of_cell(const World& world, const Selection::Source& source);

    ReusedArray<Candidate> candidates_;
    ReusedArray<Deferral> deferrals_;
    std::vector<CellBox> cell_boxes_; ///< By page number.
};

} // namespace stillframe
