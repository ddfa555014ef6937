#pragma once

#include "extract/frame_work.hpp"
#include "extract/plan/spaces.hpp"
#include "extract/plan/volume.hpp"
#include "scene/objects/components.hpp"

namespace stillframe {

/// A camera, frozen.
struct PlannedCamera {
    CameraId id;
    std::uint64_t revision = 0;
    Viewpoint viewpoint;
    Lens lens;
    Cascades cascades;
    std::uint32_t last_view = 0; ///< Of those that serve it.
};

/// What selection needs to know about the frame's view of the same index.
struct PlannedView {
    Volume volume;
    Box lamp;                        ///< For a light with a range, around all of its views.
    std::uint32_t origin = 0;        ///< In `Plan::origins`.
    std::uint32_t camera = no_index; ///< The one that chooses its levels of detail.
    std::uint32_t next = no_index;   ///< The next view that serves that camera.
};

/// The frame's views, frozen before anything is selected. The cameras' own come first.
class Plan {
public:
    explicit Plan(ArrayLedger& ledger) : cameras(ledger), views(ledger), origins(ledger) {}

    ReusedArray<PlannedCamera> cameras;
    ReusedArray<PlannedView> views;
    ReusedArray<glm::dvec3> origins;

    /// Starts the plan. Fails if a camera's ancestors have flattened it.
    [[nodiscard]] Result<> freeze_cameras(const FrameWork& work, const Components<Camera>& lenses,
                                          const ObjectStore& objects, Spaces& spaces);
    /// Adds the host's shadow volumes, and the whole scene if it was asked for.
    [[nodiscard]] Result<> add_requested_views(const FrameWork& work);

    /// Whether the frame may need a light or a decal that reaches no farther than this.
    [[nodiscard]] bool may_show(const FrameWork& work, const Sphere& reach) const;

    struct Shadow {
        ViewKind kind{};
        std::uint32_t camera = no_index;
        Viewpoint viewpoint;
        Lens lens;
        Extent size;
        std::uint32_t layers = all_layers;
        Volume casters;
        Box lamp;
    };
    View& add_shadow(const FrameWork& work, const Shadow& shadow);

private:
    /// This far from its origin, a float still resolves 0.03 mm.
    static constexpr double max_sharing_distance = 256.0;

    [[nodiscard]] std::uint32_t origin_near(const glm::dvec3& position,
                                            double within = max_sharing_distance);
    View& add_view(const FrameWork& work, PlannedView planned, View view,
                   const Viewpoint& viewpoint, const Lens& lens);
};

} // namespace stillframe
