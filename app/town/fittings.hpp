#pragma once

#include "town/random.hpp"
#include "town/workshop.hpp"

#include <vector>

namespace stillframe::app {

inline constexpr float ground_storey_height = 4.0F;
inline constexpr float storey_height = 3.0F;

/// The corners of a window's glass, from the middle of its bay's floor. The house supplies it.
inline constexpr glm::vec2 pane_min{-0.58F, 0.75F};
inline constexpr glm::vec2 pane_max{0.58F, 2.4F};
inline constexpr float pane_depth = 0.03F;

/// Matching woodwork for one house. Each fits one bay.
struct Joinery {
    ModelRef window;
    ModelRef flower_box;
    ModelRef balcony;
    ModelRef door;
};

/// It fits two bays of a ground storey.
struct Shop {
    ModelRef front;
    ModelRef awning; ///< May be null.
};

/// What is fixed to houses. All of it faces +Z from a wall at z = 0, with its floor at y = 0.
struct Fittings {
    std::vector<Joinery> joinery;
    std::vector<Shop> shops;
    ModelRef dormer;

    Fittings(Workshop& workshop, Random random);
};

/// Striped cloth that falls from `back` to `front`, given as (z, y), and ends in a scalloped hem.
void sculpt_canopy(Sculpt& sculpt, Rgb color, float half_width, glm::vec2 back, glm::vec2 front);

} // namespace stillframe::app
