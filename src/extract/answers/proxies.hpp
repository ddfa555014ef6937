#pragma once

#include "extract/plan/plan.hpp"

#include <optional>

namespace stillframe {

/// Turns boxes into proxies for occlusion tests that one camera can trust.
class ProxyMaker {
public:
    explicit ProxyMaker(const PlannedCamera& camera);

    /// Nothing if the camera is in the box or touches it: the near plane would cut away the faces
    /// that should have been counted.
    [[nodiscard]] std::optional<Box> around(const Box& box) const;

private:
    const PlannedCamera& camera_;
    glm::dvec4 near_plane_;
    Box window_; ///< Around the near plane.
};

} // namespace stillframe
