#include "town/grounds.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace stillframe::app {
namespace {

constexpr int fields_per_side = 44;
constexpr std::array<Rgb, 7> crops{0x84a848, 0x98b450, 0x6f9a44, 0xc8b860,
                                   0xd8bc68, 0x8cac4c, 0xa8b858};

/// Level just below the roads, and rising into hills far from them.
float land_height(const Plan& plan, const glm::dvec3& point) {
    const double rise = glm::smoothstep(3.0, 22.0, plan.blocks_outside(point));
    const double swell = std::sin(point.x / 210 + 1) * std::sin(point.z / 170) +
                         0.5 * std::sin(point.x / 93 - point.z / 131);
    return static_cast<float>(rise * (75 + 45 * swell) - 0.08);
}

void sculpt_fields(Sculpt& sculpt, const Plan& plan, Random random) {
    const double reach = plan.width() / 2 + 1800;
    const auto corner = [&](int column, int row) {
        // Fields are small near the town, and grow toward the horizon.
        Random nudge = random.fork(column).fork(row);
        const glm::dvec2 grid = glm::dvec2{column, row} + glm::dvec2{nudge.between(-0.22F, 0.22F),
                                                                     nudge.between(-0.22F, 0.22F)};
        const glm::dvec2 t = grid * (2.0 / fields_per_side) - 1.0;
        const glm::dvec2 flat = reach * t * (0.45 + 0.55 * t * t);
        return glm::vec3{flat.x, land_height(plan, {flat.x, 0, flat.y}), flat.y};
    };
    Random sowing = random;
    for (int field = 0; field < fields_per_side * fields_per_side; ++field) {
        const int x = field % fields_per_side;
        const int z = field / fields_per_side;
        const std::array corners{corner(x, z), corner(x, z + 1), corner(x + 1, z + 1),
                                 corner(x + 1, z)};
        const auto built_over = [&](const glm::vec3& at) { return plan.blocks_outside(at) < -0.5; };
        if (!std::ranges::all_of(corners, built_over)) {
            const bool common = plan.blocks_outside(corners[0]) < 0.6;
            sculpt.paint(common ? colors::grass : sowing.pick(crops)).polygon(corners);
        }
    }
}

} // namespace

Design lay_out_country(Workshop& workshop, const Plan& plan, const Props& props, Random random) {
    Sculpt fields;
    sculpt_fields(fields, plan, random);
    Design country{{workshop.model("fields", fields), {}, false}};

    const auto reach = static_cast<float>(plan.width() * 0.7 + 200);
    for (int copse = 0; copse < static_cast<int>(reach); ++copse) {
        const glm::dvec3 middle{random.between(-reach, reach), 0, random.between(-reach, reach)};
        const bool cypresses = random.chance(0.25F);
        for (int tree = 0; tree < 5; ++tree) {
            const glm::dvec3 spot =
                middle + glm::dvec3{random.between(-14, 14), -0.1, random.between(-14, 14)};
            const double outside = plan.blocks_outside(spot);
            const ModelRef& model = cypresses ? props.cypress : props.trees[random.below(4)];
            const float yaw = random.between(0, full_turn);
            if (outside > 0.2 && outside < 2.5) {
                country.push_back({model, placed(spot, yaw, random.between(1.2F, 2))});
            }
        }
    }
    return country;
}

} // namespace stillframe::app
