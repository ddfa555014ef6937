#pragma once

// The street plan is a pinwheel. Each block is shifted sideways from the one before, which leaves
// a small square wherever four of them meet. So every street ends at a house front, as in an old
// town, and a walker sees very little of what lies ahead.
//
//         +-------+
//         |       +-------+
//         |       |       |
//      +--+----+--+       |
//      |       |  +----+--+
//      |       +--+    |
//      +-------+       |
//              +-------+

#include "town/random.hpp"

#include <stillframe/base/math.hpp>

#include <cstdint>
#include <vector>

namespace stillframe::app {

inline constexpr float bay_width = 3;  ///< Of one column of windows.
inline constexpr float lot_depth = 12; ///< Also the width of a corner lot.
inline constexpr float kerb_height = 0.14F;
inline constexpr float block_shift = 28;

// From the middle of a block,
inline constexpr float to_house_fronts = 24;
inline constexpr float to_kerb = 28.5F;
inline constexpr float to_road_middle = 33;
// and from the middle of a square.
inline constexpr float square_to_kerb = block_shift / 2 - (to_road_middle - to_kerb);

enum class LotKind : std::uint8_t { Terrace, Corner, Tower };

/// Where one building stands. It faces +Z from the middle of its front, and on a corner +X too.
struct Lot {
    Transform transform;
    LotKind kind = LotKind::Terrace;
    int bays = 4;
};

/// A closed walk round a square with rounded corners.
struct Circuit {
    glm::dvec3 center{0};
    double half_side = 1;
    double corner_radius = 1;

    [[nodiscard]] double length() const;
    /// Faces +Z along the way. It sets out along the +X side, and any distance is allowed.
    [[nodiscard]] Transform at(double distance) const;
};

/// Positions are relative to the middle of the town.
class Plan {
public:
    using Cell = glm::ivec2;

    Plan(int blocks_per_side, const Random& random) : side_(blocks_per_side), random_(random) {}

    [[nodiscard]] std::vector<Cell> blocks() const { return cells(side_); }
    /// A square has the cell of the block at its -X, -Z corner.
    [[nodiscard]] std::vector<Cell> squares() const { return cells(side_ - 1); }
    [[nodiscard]] glm::dvec3 block_center(Cell cell) const;
    [[nodiscard]] glm::dvec3 square_center(Cell cell) const;
    /// The space in which that side of a block, from 0 to 3, faces +Z.
    [[nodiscard]] Transform block_side(Cell cell, int side) const;
    [[nodiscard]] static Cell across(Cell cell, int side);

    [[nodiscard]] bool has_block(Cell cell) const;
    [[nodiscard]] bool has_houses(Cell cell) const;
    /// Where the street path runs and the crowd is thickest.
    [[nodiscard]] Cell market() const { return {side_ > 3 ? 1 : 0, 0}; }
    /// How many blocks a point lies beyond the outermost ones. It is negative within the town.
    [[nodiscard]] double blocks_outside(const glm::dvec3& point) const;
    [[nodiscard]] double width() const;

    /// With `equal_lots`, every lot is as wide as it is deep.
    [[nodiscard]] std::vector<Lot> lots(bool equal_lots) const;
    /// For choices about one cell.
    [[nodiscard]] Random random_for(Cell cell) const;

private:
    [[nodiscard]] static std::vector<Cell> cells(int side);

    int side_;
    Random random_;
};

} // namespace stillframe::app
