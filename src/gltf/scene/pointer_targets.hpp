#pragma once

#include "gltf/materials/materials.hpp"
#include "gltf/scene/optics.hpp"
#include "gltf/scene/pointer.hpp"

#include <map>
#include <optional>
#include <vector>

namespace stillframe::gltf {

/// Turns channels that drive a file's materials, lights, cameras and visibility into a model's.
class PointerTargets {
public:
    PointerTargets(const Json& root, Materials& materials, const Optics& optics,
                   const Visibility& visibility, Budget& budget)
        : root_(root), materials_(materials), optics_(optics), visibility_(visibility),
          budget_(budget) {}

    /// For a pointer to a material, a light or a camera: how many numbers it names. That is zero
    /// if it cannot be animated, and there is no answer for a material that the scene does not use.
    [[nodiscard]] std::optional<std::uint32_t> plan(const Pointer& pointer);

    /// Call it before `translate`, with the model's parts and the node of each.
    void set_parts(std::span<const Part> parts, std::span<const std::uint32_t> nodes);
    /// `given` are one clip's checked channels. Each has a number in the file as its target, and
    /// the end of its pointer as its parameter.
    [[nodiscard]] std::vector<Channel> translate(std::span<const Channel> given, const Json& clip);

private:
    using Group = std::vector<const Channel*>;

    std::vector<Channel> of_material(Materials::Plan& plan, const Group& given, const Json& clip);
    std::vector<Channel> of_light(const Optics::Hung& light, const Group& given,
                                  const Channel* shown, const Json& clip);
    std::vector<Channel> of_camera(const Optics::Hung& camera, const Group& given,
                                   const Json& clip);

    Json root_;
    Materials& materials_;
    const Optics& optics_;
    const Visibility& visibility_;
    Budget& budget_;
    std::map<Version, std::uint32_t> part_by_material_;
    std::multimap<std::uint32_t, std::uint32_t> parts_by_switch_;
};

} // namespace stillframe::gltf
