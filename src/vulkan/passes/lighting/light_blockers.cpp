#include "vulkan/passes/lighting/light_blockers.hpp"

#include "vulkan/passes/scene/scene_draws.hpp"

namespace stillframe::vulkan {

LightBlockers::LightBlockers(const FramePlan& plan, const View& map, float housing_size)
    : plan_(plan), is_lamp_(map.kind == ViewKind::LocalShadow),
      inside_(is_lamp_ ? map.position : plan.frame.find_view(map.camera)->position),
      housing_size_(housing_size) {}

bool LightBlockers::may_shine(const Draw& draw) const {
    const MaterialTraits traits = plan_.materials.traits(draw.material);
    if (is_lamp_) {
        return traits.glow != Glow::None;
    }
    // A dome with one side turns its back on the sun, and so is culled. Ground has one side too.
    return traits.unlit ||
           (traits.glow == Glow::InPlaces && !plan_.materials.program(draw.material).is_pbr &&
            plan_.frame.materials()[draw.material].surface.double_sided);
}

Blocking LightBlockers::blocking_of(const Draw& draw, std::uint32_t entry) const {
    constexpr double narrowest_dome = 15.0;
    const Box box = box_of(plan_.frame, draw, entry);
    if (!glm::all(glm::lessThan(box.min, inside_)) || !glm::all(glm::lessThan(inside_, box.max)) ||
        (!is_lamp_ && glm::any(glm::lessThan(box.size(), glm::dvec3(narrowest_dome))))) {
        return Blocking::Wholly;
    }
    const Glow glow = plan_.materials.traits(draw.material).glow;
    if (glow == Glow::AllOver ||
        (is_lamp_ && glm::all(glm::lessThanEqual(box.size(), glm::dvec3(housing_size_))))) {
        return Blocking::Nowhere;
    }
    return glow == Glow::InPlaces ? Blocking::WhereDark : Blocking::Wholly;
}

} // namespace stillframe::vulkan
