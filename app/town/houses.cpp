#include "town/houses.hpp"

#include <glm/gtc/quaternion.hpp>

#include <array>
#include <cmath>
#include <utility>

namespace stillframe::app {
namespace {

enum class Roof : std::uint8_t { Pitched, Gabled, Mansard, Terraced };
enum class Aspect : std::uint8_t { Street, Yard, Neighbour };

constexpr float cornice_depth = 0.4F;

/// One outer wall. In its own space it faces +Z, from the middle of its foot.
struct Wall {
    glm::vec3 foot;
    float yaw;
    int bays;
    Aspect aspect;
    bool wraps_corner = false; ///< Its ledges run on, to meet those of the wall to its right.

    [[nodiscard]] float half_width() const { return bay_width * static_cast<float>(bays) / 2; }
    [[nodiscard]] float bay_middle(int bay) const {
        return bay_width * (static_cast<float>(bay) + 0.5F) - half_width();
    }
};

/// A level rectangle in x and z.
struct Deck {
    glm::vec2 min;
    glm::vec2 max;
    float height;
};

float floor_level(int storey) {
    return ground_storey_height + storey_height * static_cast<float>(storey - 1);
}

class Architect {
public:
    Architect(const Fittings& fittings, LotKind kind, int bays, Random random)
        : fittings_(fittings), random_(random), kind_(kind), bays_(bays),
          storeys_(kind == LotKind::Tower ? 3 : 3 + static_cast<int>(random_.below(3))),
          finish_(kind != LotKind::Tower && random_.chance(0.16F) ? Finish::Brick : Finish::Plain),
          color_(kind == LotKind::Tower     ? colors::stucco[6]
                 : finish_ == Finish::Brick ? random_.pick(colors::brick)
                                            : random_.pick(colors::stucco)),
          roof_color_(random_.pick(colors::roofs)), joinery_(random_.pick(fittings.joinery)),
          eaves_(floor_level(storeys_) + random_.between(0.4F, 0.9F)) {}

    Design draw(Workshop& workshop) && {
        const bool corner = kind_ != LotKind::Terrace;
        const Roof roof = choose_roof();
        const Wall front{{0, 0, 0}, 0, bays_, Aspect::Street, corner};
        const float half = front.half_width();
        for (const Wall& wall :
             {front,
              Wall{{half, 0, -lot_depth / 2},
                   quarter_turn,
                   4,
                   corner ? Aspect::Street : Aspect::Neighbour},
              Wall{{0, 0, -lot_depth},
                   2 * quarter_turn,
                   bays_,
                   corner ? Aspect::Neighbour : Aspect::Yard},
              Wall{{-half, 0, -lot_depth / 2}, 3 * quarter_turn, 4, Aspect::Neighbour}}) {
            raise(wall);
        }
        shell_.at({0, 0, 0});
        cover(roof, front);
        if (kind_ == LotKind::Tower) {
            raise_clock_tower();
        }
        design_.push_back({workshop.model("house", shell_)});
        return std::move(design_);
    }

private:
    Roof choose_roof() {
        constexpr std::array roofs{Roof::Pitched, Roof::Pitched, Roof::Pitched,
                                   Roof::Mansard, Roof::Mansard, Roof::Terraced};
        if (kind_ == LotKind::Tower) {
            return Roof::Pitched;
        }
        return bays_ < 4 && random_.chance(0.5F) ? Roof::Gabled : random_.pick(roofs);
    }

    void fit(const ModelRef& model, const Wall& wall, const glm::vec3& position,
             bool casts_shadows = false) {
        design_.push_back(
            {model, within(placed(wall.foot, wall.yaw), placed(position)), casts_shadows});
    }

    void raise(const Wall& wall) {
        const float half = wall.half_width();
        shell_.at(wall.foot, wall.yaw).paint(color_, finish_);
        shell_.panel({-half, 0}, {half, ground_storey_height}, 0, {0.62F, 0.9F});
        shell_.panel({-half, ground_storey_height}, {half, eaves_}, 0, {0.9F, 1});
        if (wall.aspect == Aspect::Neighbour) {
            return;
        }
        if (wall.aspect == Aspect::Street) {
            shell_.paint(colors::stone, Finish::Plain, 0.6F);
            ledge(wall, 0, 0.55F, 0.06F);
            shell_.paint(colors::white);
            ledge(wall, ground_storey_height - 0.12F, ground_storey_height + 0.1F, 0.12F);
            ledge(wall, eaves_ - 0.42F, eaves_ - 0.18F, 0.16F);
            ledge(wall, eaves_ - 0.18F, eaves_, cornice_depth);
        }
        open_ground_storey(wall);
        open_upper_storeys(wall);
    }

    void ledge(const Wall& wall, float bottom, float top, float depth) {
        const float half = wall.half_width();
        shell_.relief({-half, bottom}, {wall.wraps_corner ? half + depth : half, top}, depth);
    }

    void window(const Wall& wall, glm::vec2 place) {
        constexpr std::array<Rgb, 6> panes{0x5f7488, 0x4a5a6c, 0x7890a4,
                                           0x3c4856, 0x687c8c, 0xb0a890};
        shell_.paint(random_.pick(panes), Finish::Glass);
        shell_.panel(place + pane_min, place + pane_max, pane_depth, {1.3F, 0.55F});
        fit(joinery_.window, wall, {place, 0});
    }

    void open_ground_storey(const Wall& wall) {
        bool has_door = false;
        for (int bay = 0; bay < wall.bays; ++bay) {
            const float x = wall.bay_middle(bay);
            if (wall.aspect == Aspect::Street && bay + 1 < wall.bays && random_.chance(0.6F)) {
                const Shop& shop = fittings_.shops[next_shop_++ % fittings_.shops.size()];
                fit(shop.front, wall, {x + bay_width / 2, 0, 0});
                if (shop.awning) {
                    fit(shop.awning, wall, {x + bay_width / 2, 0, 0}, true);
                }
                ++bay;
            } else if (!std::exchange(has_door, true)) {
                fit(joinery_.door, wall, {x, 0, 0});
            } else {
                window(wall, {x, 0.45F});
            }
        }
    }

    void open_upper_storeys(const Wall& wall) {
        const bool street = wall.aspect == Aspect::Street;
        const bool balconies = street && random_.chance(0.45F);
        const float flowers = street ? random_.between(0, 0.6F) : 0.1F;
        for (int storey = 1; storey < storeys_; ++storey) {
            for (int bay = 0; bay < wall.bays; ++bay) {
                const glm::vec2 place{wall.bay_middle(bay), floor_level(storey)};
                window(wall, place);
                if (balconies && storey < 3 && std::abs(place.x) < 2) {
                    fit(joinery_.balcony, wall, {place, 0});
                } else if (random_.chance(flowers)) {
                    fit(joinery_.flower_box, wall, {place, 0});
                }
            }
        }
    }

    /// Slopes up and in from a deck to a smaller one. A side that does not lean is wall.
    Deck slope(const Deck& low, glm::vec2 inset, float rise) {
        const Deck high{low.min + inset, low.max - inset, low.height + rise};
        const auto corner = [](const Deck& deck, int i) {
            return glm::vec3{i % 4 == 1 || i % 4 == 2 ? deck.max.x : deck.min.x, deck.height,
                             i % 4 < 2 ? deck.max.y : deck.min.y};
        };
        for (int side = 0; side < 4; ++side) {
            if (inset[1 - side % 2] > 0) {
                shell_.paint(roof_color_, Finish::Tiles);
            } else {
                shell_.paint(color_, finish_);
            }
            shell_.polygon({corner(low, side), corner(low, side + 1), corner(high, side + 1),
                            corner(high, side)});
        }
        return high;
    }

    void cover(Roof roof, const Wall& front) {
        const float half = front.half_width();
        const bool corner = front.wraps_corner;
        const Deck walls{{-half, -lot_depth}, {half, 0}, eaves_};
        const Deck eaves{walls.min, {corner ? half + cornice_depth : half, cornice_depth}, eaves_};
        const float run = (lot_depth + cornice_depth) / 2;
        const glm::vec2 lean{corner ? 1 : 0, 1};
        float ridge = eaves_;
        switch (roof) {
        case Roof::Pitched:
            ridge = slope(eaves, lean * run, random_.between(3.8F, 5)).height;
            add_dormers(front, corner ? 1 : 0, {0.55F, -0.6F});
            break;
        case Roof::Mansard:
            ridge = slope(slope(eaves, lean * 1.3F, 2.6F), lean * (run - 1.3F), 1.3F).height;
            add_dormers(front, 0, {0.3F, 0.26F});
            break;
        case Roof::Gabled:
            ridge = slope(walls, {half, 0}, half * 1.1F).height;
            add_stepped_gable(half);
            break;
        case Roof::Terraced:
            add_roof_terrace(half);
            break;
        }
        for (const float x : {0.9F - half, half - 2.2F}) {
            add_chimney({x, ridge + 0.7F, -random_.between(4, 8)});
        }
    }

    /// `place` is their height above the eaves, and their z.
    void add_dormers(const Wall& front, int margin, glm::vec2 place) {
        for (int bay = margin; bay < bays_ - margin; ++bay) {
            fit(fittings_.dormer, front, {front.bay_middle(bay), eaves_ + place.x, place.y});
        }
    }

    void add_stepped_gable(float half) {
        const int steps = 2 * bays_;
        const float tread = half / static_cast<float>(steps);
        for (int step = 0; step < steps; ++step) {
            const float reach = half - tread * static_cast<float>(step) - 0.02F;
            const float bottom = eaves_ + 1.2F * tread * static_cast<float>(step);
            const float top = bottom + 1.2F * tread;
            shell_.paint(color_, finish_).box({-reach, bottom, -0.3F}, {reach, top - 0.1F, 0.05F});
            shell_.paint(colors::white).box({-reach, top - 0.1F, -0.36F}, {reach, top, 0.12F});
        }
        shell_.at({0, 0, 0.05F});
        window({{0, 0, 0.05F}, 0, bays_, Aspect::Street}, {0, eaves_ - 0.4F});
        shell_.at({0, 0, 0});
    }

    void add_roof_terrace(float half) {
        const float top = eaves_ + 0.7F;
        shell_.paint(colors::stone, Finish::Paving).floor({-half, -lot_depth}, {half, 0}, eaves_);
        shell_.paint(color_, finish_).box({-half, eaves_, -0.3F}, {half, top, 0});
        shell_.box({-half, eaves_, -lot_depth}, {half, top, 0.3F - lot_depth});
        shell_.box({-half, eaves_, 0.3F - lot_depth}, {0.3F - half, top, -0.3F});
        shell_.box({half - 0.3F, eaves_, 0.3F - lot_depth}, {half, top, -0.3F});
        shell_.box({-1.3F, eaves_, -11}, {1.3F, eaves_ + 2.3F, -8.5F});
        shell_.paint(colors::leaves[0]).clump({half - 1.3F, top, -1.4F}, {0.9F, 1, 0.9F}, 1);
    }

    void add_chimney(const glm::vec3& top) {
        shell_.at(top).paint(colors::brick[0]);
        shell_.lathe({{0.6F, eaves_ - top.y}, {0.6F, 0}, {0, 0}}, 4);
        shell_.paint(colors::stone).lathe({{0.22F, 0}, {0.18F, 0.5F}, {0, 0.5F}}, 4);
        shell_.at({0, 0, 0});
    }

    void raise_clock_tower() {
        constexpr float half = 2.9F;
        const glm::vec3 foot{2.6F, eaves_, -3.4F};
        // A lathe of four sides is measured to its corners.
        shell_.at(foot, scaling({std::sqrt(2.0F), 1, std::sqrt(2.0F)}));
        shell_.paint(color_).lathe({{half, 0}, {half, 14}}, 4);
        shell_.paint(colors::white);
        for (const float y : {3.6F, 9.2F, 13.8F}) {
            shell_.lathe(
                {{half, y}, {half + 0.35F, y + 0.3F}, {half + 0.35F, y + 0.5F}, {0, y + 0.6F}}, 4);
        }
        shell_.paint(colors::copper).lathe({{half + 0.2F, 14.3F}, {1.5F, 16.4F}, {0, 23.5F}}, 4);
        shell_.at(foot).paint(colors::gold).ball({0, 23.4F, 0}, glm::vec3{0.35F}, 8);
        for (int side = 0; side < 4; ++side) {
            const glm::mat3 facing =
                glm::mat3_cast(yaw_rotation(quarter_turn * static_cast<float>(side)));
            const glm::vec3 face = foot + facing[2] * half;
            shell_.at(face, facing).paint(0x3a3634);
            for (const float x : {-1.5F, 0.0F, 1.5F}) {
                shell_.polygon({{x - 0.5F, 10.3F, 0.04F},
                                {x + 0.5F, 10.3F, 0.04F},
                                {x + 0.5F, 12.5F, 0.04F},
                                {x, 13.1F, 0.04F},
                                {x - 0.5F, 12.5F, 0.04F}});
            }
            add_clock(face + glm::vec3{0, 6.7F, 0}, facing);
        }
    }

    void add_clock(const glm::vec3& center, const glm::mat3& facing) {
        shell_.at(center, {facing[0], facing[2], -facing[1]});
        shell_.paint(colors::joinery[1]).lathe({{1.95F, 0}, {1.95F, 0.12F}, {0, 0.12F}}, 20);
        shell_.paint(colors::white).lathe({{1.65F, 0.16F}, {0, 0.16F}}, 20);
        shell_.at(center + facing[2] * 0.2F, facing).paint(colors::iron);
        const auto toward = [](float hour) {
            return glm::vec3{std::sin(hour * full_turn / 12), std::cos(hour * full_turn / 12), 0};
        };
        for (int hour = 0; hour < 12; ++hour) {
            const glm::vec3 mark = toward(static_cast<float>(hour));
            shell_.rod(mark * 1.25F, mark * 1.55F, 0.07F, 3);
        }
        shell_.rod({0, 0, 0}, toward(4.85F) * 0.85F, 0.12F, 3);
        shell_.rod({0, 0, 0}, toward(10) * 1.3F, 0.09F, 3);
    }

    const Fittings& fittings_;
    Random random_;
    LotKind kind_;
    int bays_;
    int storeys_;
    Finish finish_;
    Rgb color_;
    Rgb roof_color_;
    const Joinery& joinery_;
    float eaves_;
    std::size_t next_shop_ = random_.below(fittings_.shops.size());
    Sculpt shell_;
    Design design_;
};

} // namespace

Design design_house(Workshop& workshop, const Fittings& fittings, LotKind kind, int bays,
                    Random random) {
    return Architect(fittings, kind, bays, random).draw(workshop);
}

} // namespace stillframe::app
