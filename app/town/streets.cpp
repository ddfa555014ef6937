#include "town/grounds.hpp"

#include <array>
#include <cmath>
#include <utility>

namespace stillframe::app {
namespace {

constexpr Rgb road_color = 0xb4a698;
constexpr Rgb pavement_color = 0xecd8bc;
constexpr float kerb_width = 0.3F;
/// From the middle of a block to its row of lamps and trees.
constexpr float verge = to_kerb - 0.75F;
/// Along a block's side, the middle of the stretch that has houses on both hands.
constexpr float street_middle = -block_shift / 2;

void for_each_side(Sculpt& sculpt, const std::function<void()>& draw) {
    for (int side = 0; side < 4; ++side) {
        sculpt.at({0, 0, 0}, quarter_turn * static_cast<float>(side));
        draw();
    }
    sculpt.at({0, 0, 0});
}

/// One side, with the corner that follows it, of a square with rounded corners.
std::vector<glm::vec3> rounded_side(float half, float radius, float height) {
    constexpr int steps = 4;
    const float inner = half - radius;
    std::vector<glm::vec3> rim{{-inner, height, half}};
    for (int step = 0; step <= steps; ++step) {
        const float angle = quarter_turn * static_cast<float>(step) / steps;
        rim.emplace_back(inner + radius * std::sin(angle), height,
                         inner + radius * std::cos(angle));
    }
    return rim;
}

/// A tile of road with a paved island in it, which is left open within `to_hole`. The tile's rim
/// has a vertex wherever another tile has a corner, so that no crack opens between them.
void sculpt_island(Sculpt& sculpt, float to_edge, float to_hole) {
    constexpr float radius = 3;
    const float to_road = to_edge + to_road_middle - to_kerb;
    const float junction = to_road - std::min(block_shift, to_road);
    const float under = to_edge - radius;
    const auto foot = rounded_side(to_edge, radius, 0);
    const auto outer = rounded_side(to_edge, radius, kerb_height);
    const auto inner = rounded_side(to_edge - kerb_width, radius - kerb_width, kerb_height);
    for_each_side(sculpt, [&] {
        sculpt.paint(road_color, Finish::Setts);
        sculpt.polygon({{-under, 0, under},
                        {-to_road, 0, to_road},
                        {junction, 0, to_road},
                        {to_road, 0, to_road},
                        {under, 0, under}});
        sculpt.paint(0xc4c0b8);
        for (std::size_t i = 1; i < foot.size(); ++i) {
            sculpt.polygon({foot[i - 1], foot[i], outer[i], outer[i - 1]});
            sculpt.polygon({outer[i - 1], outer[i], inner[i], inner[i - 1]});
        }
        std::vector<glm::vec3> paving{{to_hole, kerb_height, to_hole},
                                      {-to_hole, kerb_height, to_hole}};
        paving.insert(paving.end(), inner.begin(), inner.end());
        sculpt.paint(pavement_color, Finish::Paving).polygon(paving);
    });
}

void sculpt_park(Sculpt& sculpt) {
    constexpr float path = 1.6F;
    for_each_side(sculpt, [&] {
        sculpt.paint(colors::grass).floor({path, path}, glm::vec2{to_house_fronts}, kerb_height);
        sculpt.paint(0xdcc494).floor({-path, path}, {path, to_house_fronts}, kerb_height);
        sculpt.paint(colors::leaves[2]);
        sculpt.box({path + 1, 0, to_house_fronts - 1.4F},
                   {to_house_fronts - 2, 1, to_house_fronts - 0.6F});
        sculpt.box({2 - to_house_fronts, 0, to_house_fronts - 1.4F},
                   {-path - 1, 1, to_house_fronts - 0.6F});
    });
    sculpt.paint(0xdcc494).lathe({{7, kerb_height}, {6.9F, 0.2F}, {0, 0.2F}}, 24);
}

class Landscaper {
public:
    Landscaper(Workshop& workshop, const Plan& plan, const Props& props)
        : plan_(plan), props_(props) {
        Sculpt block;
        sculpt_island(block, to_kerb, to_house_fronts);
        Sculpt park = block;
        sculpt_park(park);
        park_ = workshop.model("park", park);
        block.paint(colors::grass)
            .floor(glm::vec2{-to_house_fronts}, glm::vec2{to_house_fronts}, kerb_height);
        block_ = workshop.model("block", block);

        Sculpt square;
        sculpt_island(square, square_to_kerb, 0);
        square_ = workshop.model("square", square);

        Sculpt dashes;
        dashes.paint(colors::white, Finish::Plain, 0.85F);
        for (const float x : {0.9F, 4.5F}) {
            dashes.floor({x, -0.07F}, {x + 1.8F, 0.07F}, 0.012F);
        }
        dashes_ = workshop.model("road markings", dashes);
    }

    Grounds lay_out() && {
        for (const Plan::Cell cell : plan_.blocks()) {
            random_ = plan_.random_for(cell).fork(1);
            for (int side = 0; side < 4; ++side) {
                space_ = plan_.block_side(cell, side);
                furnish_pavement();
                furnish_kerbside(cell, side);
                if (const Plan::Cell other = Plan::across(cell, side); plan_.has_block(other)) {
                    mark_street(plan_.has_houses(cell) && plan_.has_houses(other));
                }
                if (plan_.has_houses(cell)) {
                    plant_yard();
                } else {
                    plant_park();
                }
            }
            space_ = placed(plan_.block_center(cell));
            lay(plan_.has_houses(cell) ? block_ : park_, {0, 0, 0});
            if (!plan_.has_houses(cell)) {
                stand(props_.fountain, {0, 0}, 0, 1.4F);
            }
        }
        for (const Plan::Cell cell : plan_.squares()) {
            random_ = plan_.random_for(cell).fork(2);
            furnish_square(cell);
        }
        return std::move(grounds_);
    }

private:
    void lay(const ModelRef& model, const glm::vec3& position) {
        grounds_.pieces.push_back({model, within(space_, placed(position)), false});
    }

    void stand(const ModelRef& model, glm::vec2 where, float yaw = 0, float scale = 1) {
        grounds_.pieces.push_back(
            {model, within(space_, placed({where.x, kerb_height, where.y}, yaw, scale))});
    }

    void plant(glm::vec2 where, float size) {
        constexpr std::size_t greens = 4;
        const std::size_t kinds = random_.chance(0.5F) ? greens : props_.trees.size();
        const ModelRef& tree = props_.trees[random_.below(kinds)];
        const float yaw = random_.between(0, full_turn);
        stand(tree, where, yaw, size * random_.between(0.88F, 1.12F));
    }

    void furnish_pavement() {

        for (const float x : {-14.0F, 2.0F, 21.0F}) {
            stand(props_.lamp, {x, verge});
        }

        for (const float x : {-5.8F, -1.2F, 6.0F, 17.0F}) {
            stand(props_.bollard, {x, verge + 0.2F});
        }
        stand(props_.bench, {11.5F, verge}, 2 * quarter_turn);
        stand(props_.planter, {9.7F, verge});
        stand(props_.planter, {13.3F, verge});
    }

    /// The street path sets out toward the market square, and this leaves that view open.
    void furnish_kerbside(Plan::Cell cell, int side) {
        const bool facing_market = cell == plan_.market() && side == 1;
        const bool beside_market = Plan::across(cell, side) == plan_.market() && side == 3;
        for (const float x : {-20.0F, -8.0F}) {
            if (!facing_market && random_.chance(0.6F)) {
                plant({x, verge}, 0.95F);
            } else {
                stand(props_.planter, {x, verge});
            }
        }
        for (const float x : {-19.0F, -14.0F, -9.0F}) {
            if (beside_market ? x > -10 : !facing_market && random_.chance(0.55F)) {
                const glm::dvec3 bay{x + random_.between(-0.3F, 0.3F), 0, to_kerb + 1.05F};
                grounds_.pieces.push_back(
                    {random_.pick(props_.cars), within(space_, placed(bay, 2 * quarter_turn))});
            }
        }
    }

    /// Its own half of the street. The block across the road does the other.
    void mark_street(bool between_houses) {
        const glm::quat downward = glm::angleAxis(-quarter_turn, glm::vec3{1, 0, 0});
        const auto decal = [&](float x, float z) {
            return within(space_, {{x, 0, z}, yaw_rotation(quarter_turn) * downward});
        };
        grounds_.crossings.push_back(decal(-3.5F, to_road_middle));
        if (random_.chance(0.6F)) {
            grounds_.manholes.push_back(decal(random_.between(-12, -7), to_road_middle - 1.2F));
        }
        lay(dashes_, {street_middle, 0, to_road_middle});
        if (between_houses) {
            lay(props_.bunting, {-4.5F, 0.3F, to_road_middle});
        }
    }

    void plant_yard() {
        plant({random_.between(2, 7), random_.between(2, 7)}, 1.4F);
        stand(props_.bench, {0, 9.5F}, 2 * quarter_turn);
    }

    void plant_park() {
        for (const glm::vec2 spot : {glm::vec2{7, 18}, {18, 7}, {18, 18}, {11, 11}}) {
            plant(spot + glm::vec2{random_.between(-2, 2), random_.between(-2, 2)}, 1.6F);
        }
        for (const float side : {-1.0F, 1.0F}) {
            stand(props_.bench, {2.2F * side, 12}, -side * quarter_turn);
            stand(props_.cypress, {3.4F * side, 21}, 0, 0.7F);
            stand(props_.planter, {2.2F * side, 9.5F});
        }
    }

    void furnish_square(Plan::Cell cell) {
        const glm::dvec3 center = plan_.square_center(cell);
        const std::size_t kind = cell == plan_.market() ? 0 : random_.below(3);
        space_ = placed(center);
        lay(square_, {0, 0, 0});
        if (kind == 0) {
            stand(props_.fountain, {0, 0});
        } else {
            plant({0, 0}, 1.5F);
        }
        for (int side = 0; side < 4; ++side) {
            space_ = placed(center, quarter_turn * static_cast<float>(side));
            stand(props_.lamp, {0, 6.9F});
            if (kind == 1 || (kind == 0 && side % 2 == 1)) {
                stand(random_.pick(props_.stalls), {4, 5.4F});
            } else {
                stand(random_.pick(props_.cafe_tables), {5.2F, 5.2F}, 1);
            }
            if (kind == 0 && side != 2) {
                plant({-2.6F, 6}, 1);
            }
            stand(props_.bench, {0, 4.6F}, 2 * quarter_turn);
            stand(props_.planter, {1.6F, 4.6F});
        }
    }

    const Plan& plan_;
    const Props& props_;
    ModelRef block_;
    ModelRef park_;
    ModelRef square_;
    ModelRef dashes_;
    Random random_{0};
    Transform space_;
    Grounds grounds_;
};

} // namespace

Grounds lay_out_streets(Workshop& workshop, const Plan& plan, const Props& props) {
    return Landscaper(workshop, plan, props).lay_out();
}

} // namespace stillframe::app
