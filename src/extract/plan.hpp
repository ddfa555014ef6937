#pragma once

#include "extract/frame_work.hpp"
#include "extract/volume.hpp"

namespace stillframe {

/// A camera, frozen.
struct PlannedCamera {
    CameraId id;
    std::uint64_t revision = 0;
    Viewpoint viewpoint;
    Lens lens;
    Cascades cascades;
};

/// What selection needs to know about the frame's view of the same index.
struct PlannedView {
    Volume volume;
    std::uint32_t origin = 0;        ///< In `Plan::origins`.
    std::uint32_t camera = no_index; ///< The one that chooses its detail.
};

/// The frame's views, frozen before anything is selected. The cameras' own come first.
class Plan {
public:
    explicit Plan(ArrayLedger& ledger) : cameras(ledger), views(ledger), origins(ledger) {}

    ReusedArray<PlannedCamera> cameras;
    ReusedArray<PlannedView> views;
    ReusedArray<glm::dvec3> origins;

    /// Starts the plan. Fails if a camera's ancestors have flattened it.
    [[nodiscard]] Result<> freeze_cameras(const FrameWork& work);
    /// Adds the host's shadow volumes, and the whole scene if it was asked for.
    [[nodiscard]] Result<> add_requested_views(const FrameWork& work);

    [[nodiscard]] bool may_need(const Sphere& sphere) const {
        return std::ranges::any_of(
            views, [&](const PlannedView& view) { return view.volume.may_touch(sphere); });
    }

    struct Shadow {
        ViewKind kind{};
        std::uint32_t camera = no_index;
        Viewpoint viewpoint;
        Lens lens;
        Extent size;
        std::uint32_t layers = all_layers;
        Volume casters;
    };
    View& add_shadow(const FrameWork& work, const Shadow& shadow);

private:
    [[nodiscard]] std::uint32_t origin_near(const glm::dvec3& position);
    View& add_view(const FrameWork& work, PlannedView planned, View view,
                   const Viewpoint& viewpoint, const Lens& lens);
};

} // namespace stillframe
