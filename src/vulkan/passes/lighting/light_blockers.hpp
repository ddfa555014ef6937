#pragma once

#include "vulkan/frame/frame_plan.hpp"

namespace stillframe::vulkan {

/// How much of a caster goes into a shadow map.
enum class Blocking : std::uint8_t { Wholly, WhereDark, Nowhere };

/// What stands for a light must not block it. Round a lamp, that is a small housing, or a surface
/// that glows. Under a sun, it is a large unlit dome round the camera.
class LightBlockers {
public:
    LightBlockers(const FramePlan& plan, const View& map, float housing_size);

    /// Whether its material may let light out. If not, only a housing does so.
    [[nodiscard]] bool may_shine(const Draw& draw) const;
    /// If not, all of the draw's entries block the light wholly.
    [[nodiscard]] bool may_spare(const Draw& draw) const { return is_lamp_ || may_shine(draw); }
    /// For an entry of a draw that may be spared.
    [[nodiscard]] Blocking blocking_of(const Draw& draw, std::uint32_t entry) const;

private:
    const FramePlan& plan_;
    bool is_lamp_;
    glm::dvec3 inside_; ///< The lamp, or the camera.
    double housing_size_;
};

} // namespace stillframe::vulkan
