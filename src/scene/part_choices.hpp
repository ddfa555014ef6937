#pragma once

#include "animation/playback/parameters.hpp"
#include "scene/resources/material_table.hpp"

#include <vector>

namespace stillframe {

class World;

/// The parts of one object that its host has shown or hidden. A hidden part is given the material
/// that draws nothing, once, so it costs later frames no work. Those parts that clips may drive are
/// left to `DrivenModel`, which reads the choices.
class PartChoices {
public:
    /// In rising order of part.
    [[nodiscard]] std::span<const PartChoice> choices() const { return choices_; }
    /// The material that a part has when it shows, if this has taken it away; or else `no_index`.
    [[nodiscard]] std::uint32_t kept_material(std::uint32_t part) const;

    /// If it throws, nothing has changed.
    void choose(World& world, std::uint32_t object, PartChoice choice);
    /// For a part that has a kept material.
    void keep_material(MaterialTable& materials, std::uint32_t part, std::uint32_t material);
    /// Lets go of its materials, and forgets every choice. It never allocates.
    void reset(MaterialTable& materials);

private:
    /// Where the part's choice is, or would be.
    [[nodiscard]] std::size_t place_of(std::uint32_t part) const;

    std::vector<PartChoice> choices_;
    std::vector<std::uint32_t> kept_; ///< For each choice. This holds a use of each material.
};

} // namespace stillframe
