#pragma once

#include "animation/playback/parameters.hpp"
#include "scene/resources/material_table.hpp"

#include <map>
#include <vector>

namespace stillframe {

class World;

/// What one object's clips do to the materials and the visibility of its parts. It gives them other
/// materials, as a host could: a copy with the clips' values, or one that draws nothing.
class DrivenModel {
public:
    /// If it throws, the next call goes on from where it was.
    void apply(World& world, std::uint32_t object, const AnimationMoment& animation);
    /// Lets go of its materials, and starts afresh. It never allocates.
    void reset(MaterialTable& materials);
    /// The material that the host knows a part by, given the one that it is drawn with.
    [[nodiscard]] std::uint32_t source_of(std::uint32_t part, std::uint32_t drawn_with) const;

private:
    /// Both are slots of materials. This holds a use of the first.
    struct PartMaterials {
        std::uint32_t part = 0;
        std::uint32_t source = no_index;
        std::uint32_t drawn_with = no_index;
    };

    struct Copy {
        std::uint32_t slot = no_index;
        Version source;
        std::vector<std::string_view> parameters; ///< All that clips have driven.
        bool is_used = false;
    };

    std::uint32_t driven_material(World& world, Version in_model, std::uint32_t source);
    void drop_unused_copies(MaterialTable& materials);

    std::vector<PartMaterials> parts_; ///< One for each of the rig's driven parts.
    /// By the material in the model, and the slot of the one that the part has in its place.
    std::map<std::pair<Version, std::uint32_t>, Copy> copies_;
    std::map<Version, std::vector<ParameterSample>> samples_;
    std::vector<float> shown_;
};

} // namespace stillframe
