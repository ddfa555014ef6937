#pragma once

#include "ordinary/pieces.hpp"

namespace stillframe::bench {

/// A small depth buffer, drawn on the CPU, that answers occlusion tests as a device would.
class DepthPicture {
public:
    /// Draws the rigid pieces that are large enough on screen to hide something.
    DepthPicture(const Sight& sight, std::span<const Piece> pieces);

    /// Whether all of a box in the world is behind what was drawn.
    [[nodiscard]] bool hides(const Box& box) const;

private:
    using Triangle = std::array<glm::dvec3, 3>;

    /// Calls `visit` with the index and the nearness of each pixel that a triangle covers. The
    /// corners are in the camera's space.
    template <class Visit>
    void rasterise(const Triangle& triangle, const Visit& visit) const;

    Sight sight_;
    std::vector<float> nearness_; ///< For each pixel, one over its depth.
};

} // namespace stillframe::bench
