#pragma once

#include <stillframe/resource/model.hpp>

#include "scene/objects/page.hpp"

#include <vector>

namespace stillframe {

/// All that a frame needs to know of one part, whatever it is drawn with.
struct PartRecord {
    Affine offset; ///< From its mesh to the model, at rest.

    bool has_offset = false;
    bool mirrors = false;
    std::uint32_t part = 0;              ///< In the model.
    std::uint32_t mount = no_index;      ///< Among a pose's mounts, if it rides on a joint.
    std::uint32_t skin_start = no_index; ///< In a pose's palette.
    std::uint32_t first_weight = no_index;
};

/// A model's parts as a frame reads them. A lone mesh is a model of one part.
///
/// A small model is culled whole. In a large one, each part that stays where it is becomes an item
/// of its own. Those records come first, and all the rest together make one more item.
struct PartTable {
    static constexpr std::uint32_t max_parts_culled_whole = 16;

    explicit PartTable(const Model& model);
    [[nodiscard]] static const PartTable& of_lone_mesh();

    std::vector<PartRecord> records;
    /// How many records are items of their own: in an object at rest, and in one with a pose.
    std::array<std::uint32_t, 2> separate{};
    /// Around each of those, in the model's space, filled up to whole pages.
    std::vector<CullSphere> spheres;
    std::vector<std::uint32_t> record_of_part;
    bool deforms = false; ///< A part has a skin or morph weights, and so needs a pose even at rest.

private:
    PartTable();
};

} // namespace stillframe
