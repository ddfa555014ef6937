#pragma once

#include "animation/reach.hpp"

#include <optional>
#include <vector>

namespace stillframe {

enum class PoseSource : std::uint8_t { Clips, HostJoints, HostPalette };

/// The pose of an object that has been given one.
struct Character {
    PoseSource source = PoseSource::Clips;
    Animation animation;
    Animation before_step;
    std::uint32_t step = 0;     ///< The step in which `animation` was last set.
    std::uint32_t cut_step = 0; ///< The last step that has nothing to blend from.
    Sphere bounds; ///< In the object's space. It holds every pose that a frame may show.

    std::vector<Matrix3x4> host_matrices; ///< Joints or palettes, as `source` says.
    std::vector<float> host_weights;      ///< If there are any, they replace those of the clips.
    /// Holds every weight that the host has set. It only widens, so the bounds seldom change.
    std::optional<Interval> weight_range;
    std::vector<Sphere> riders; ///< From `ReachSolver::of_joints`, once a host's pose needs them.

    /// The animation a share of the way through `current_step`.
    [[nodiscard]] Animation shown(const Model& model, std::uint32_t current_step,
                                  float blend) const;

    /// For a lone mesh that has been replaced: fits the bounds to the new one, or returns false if
    /// the host's palette or weights do not suit it.
    [[nodiscard]] bool refit(const Mesh& mesh);
};

} // namespace stillframe
