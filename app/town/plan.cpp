#include "town/plan.hpp"

#include "town/workshop.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace stillframe::app {
namespace {

constexpr glm::dvec3 column_step{2 * to_road_middle, 0, block_shift};
constexpr glm::dvec3 row_step{-block_shift, 0, 2 * to_road_middle};

/// The ways to share out the eight bays between two corner lots.
constexpr std::array<std::array<int, 3>, 7> terraces{
    {{4, 4, 0}, {3, 2, 3}, {2, 3, 3}, {3, 3, 2}, {2, 4, 2}, {2, 2, 4}, {3, 2, 3}}};

} // namespace

double Circuit::length() const {
    return 8 * (half_side - corner_radius) + 2 * std::numbers::pi * corner_radius;
}

Transform Circuit::at(double distance) const {
    const double quarters = 4 * glm::fract(distance / length());
    const double side = std::floor(quarters);
    const double along = (quarters - side) * length() / 4;
    const double inner = half_side - corner_radius;
    const double bend = std::max(along - 2 * inner, 0.0) / corner_radius;
    const glm::dvec3 position{inner + corner_radius * std::cos(bend), 0,
                              std::min(along - inner, inner) + corner_radius * std::sin(bend)};
    return within(placed(center, -quarter_turn * static_cast<float>(side)),
                  placed(position, -static_cast<float>(bend)));
}

std::vector<Plan::Cell> Plan::cells(int side) {
    std::vector<Cell> all;
    all.reserve(static_cast<std::size_t>(side) * side);
    for (int i = 0; i < side * side; ++i) {
        all.emplace_back(i % side, i / side);
    }
    return all;
}

glm::dvec3 Plan::block_center(Cell cell) const {
    const glm::dvec2 from_middle = glm::dvec2(cell) - (side_ - 1) / 2.0;
    return column_step * from_middle.x + row_step * from_middle.y;
}

glm::dvec3 Plan::square_center(Cell cell) const {
    return block_center(cell) + (column_step + row_step) / 2.0;
}

Transform Plan::block_side(Cell cell, int side) const {
    return placed(block_center(cell), quarter_turn * static_cast<float>(side));
}

Plan::Cell Plan::across(Cell cell, int side) {
    constexpr std::array<Cell, 4> steps{{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}};
    return cell + steps[side];
}

bool Plan::has_block(Cell cell) const {
    return std::min(cell.x, cell.y) >= 0 && std::max(cell.x, cell.y) < side_;
}

bool Plan::has_houses(Cell cell) const {
    const bool park = cell % 5 == Cell{4, 2};
    return has_block(cell) && !park;
}

double Plan::blocks_outside(const glm::dvec3& point) const {
    const double farthest =
        std::max(std::abs(glm::dot(point, column_step)), std::abs(glm::dot(point, row_step)));
    return farthest / glm::dot(row_step, row_step) - side_ / 2.0;
}

double Plan::width() const {
    return glm::length(row_step) * side_;
}

Random Plan::random_for(Cell cell) const {
    return random_.fork(cell.x).fork(cell.y);
}

std::vector<Lot> Plan::lots(bool equal_lots) const {
    std::vector<Lot> all;
    for (const Cell cell : blocks()) {
        Random random = random_for(cell);
        for (int side = 0; side < 4 && has_houses(cell); ++side) {
            float left = lot_depth - to_house_fronts;
            const auto add = [&](LotKind kind, int bays) {
                const float frontage = bay_width * static_cast<float>(bays);
                const Transform front = placed({left + frontage / 2, kerb_height, to_house_fronts});
                all.push_back({within(block_side(cell, side), front), kind, bays});
                left += frontage;
            };
            for (const int bays : equal_lots ? terraces[0] : random.pick(terraces)) {
                if (bays > 0) {
                    add(LotKind::Terrace, bays);
                }
            }
            // One tower closes the view down the market street, and a few more mark the skyline.
            const bool tower = side == 2 && (cell - market()) % 3 == Cell{1};
            add(tower ? LotKind::Tower : LotKind::Corner, 4);
        }
    }
    return all;
}

} // namespace stillframe::app
