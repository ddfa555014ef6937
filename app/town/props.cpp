#include "town/props.hpp"

#include "town/fittings.hpp"
#include "town/plan.hpp"

#include <array>
#include <cmath>

namespace stillframe::app {
namespace {

glm::vec3 on_circle(int index, int count, float radius, float height) {
    const float angle = full_turn * static_cast<float>(index) / static_cast<float>(count);
    return {radius * std::sin(angle), height, radius * std::cos(angle)};
}

void sculpt_tree(Sculpt& sculpt, int level, Rgb leaves) {
    Random random(leaves);
    sculpt.paint(colors::bark).lathe({{0.2F, 0}, {0.12F, 3.8F}}, level == 0 ? 7 : 3);
    if (level == 2) {
        sculpt.paint(leaves).clump({0, 4.9F, 0}, {2.1F, 1.9F, 2.1F}, 1);
        return;
    }
    sculpt.paint(leaves).clump({0, 5.3F, 0}, glm::vec3{1.55F}, 2 - level);
    constexpr int boughs = 6;
    for (int bough = 0; bough < boughs; ++bough) {
        const glm::vec3 tip = on_circle(bough, boughs, 1.35F, random.between(3.8F, 5));
        const float radius = random.between(0.85F, 1.15F);
        sculpt.paint(leaves, Finish::Plain, random.between(0.75F, 1.15F));
        sculpt.clump(tip, {radius, radius * 0.85F, radius}, 2 - 2 * level);
        if (level == 0) {
            sculpt.clump(on_circle(2 * bough + 1, 2 * boughs, 1.5F, 9.7F - tip.y),
                         glm::vec3{radius * 0.6F}, 1);
            sculpt.paint(colors::bark).rod({0, 2.5F, 0}, tip, 0.06F, 3);
        }
    }
}

void sculpt_cypress(Sculpt& sculpt, int level) {
    sculpt.paint(0x3f6e3a).clump({0, 3.8F, 0}, {1.2F, 4.4F, 1.2F}, 2 - level);
}

void sculpt_lamp(Sculpt& sculpt, int level) {
    sculpt.paint(colors::iron);
    if (level == 0) {
        sculpt.lathe({{0.16F, 0}, {0.14F, 0.7F}, {0.07F, 0.9F}, {0.045F, 3.5F}, {0.15F, 3.7F}}, 8);
        sculpt.rod({-0.3F, 3.3F, 0}, {0.3F, 3.3F, 0}, 0.025F);
    } else {
        sculpt.lathe({{0.12F, 0}, {0.05F, 3.7F}}, 3);
    }
    sculpt.lathe({{0, 4.2F}, {0.36F, 4.2F}, {0.08F, 4.42F}, {0, 4.65F}}, 4);
    sculpt.paint(0xfff0cc).lathe({{0.15F, 3.7F}, {0.28F, 4.2F}}, 4);
}

void sculpt_bench(Sculpt& sculpt, int level) {
    const int slats = level == 0 ? 3 : 1;
    const float pitch = 0.45F / static_cast<float>(slats);
    sculpt.paint(colors::timber);
    for (int slat = 0; slat < slats; ++slat) {
        const float from = pitch * static_cast<float>(slat);
        const float to = from + pitch - 0.03F;
        sculpt.box({-0.9F, 0.42F, from - 0.2F}, {0.9F, 0.46F, to - 0.2F});
        sculpt.box({-0.9F, from + 0.52F, -0.26F}, {0.9F, to + 0.52F, -0.22F});
    }
    sculpt.paint(colors::iron);
    for (const float x : {-0.75F, 0.75F}) {
        sculpt.rod({x, 0, -0.29F}, {x, 0.92F, -0.29F}, 0.04F);
        sculpt.rod({x, 0, 0.2F}, {x, 0.42F, 0.16F}, 0.04F);
    }
}

void sculpt_planter(Sculpt& sculpt, int level) {
    sculpt.paint(colors::terracotta).lathe({{0.3F, 0}, {0.46F, 0.55F}, {0, 0.55F}}, 10 - 6 * level);
    sculpt.paint(colors::leaves[2]).clump({0, 0.75F, 0}, {0.5F, 0.38F, 0.5F}, 2 - 2 * level);
    for (int bloom = 0; bloom < 9 && level == 0; ++bloom) {
        const bool high = bloom % 2 == 0;
        sculpt.paint(colors::bright[high ? 5 : 1]);
        sculpt.clump(on_circle(bloom, 9, high ? 0.26F : 0.44F, high ? 1.06F : 0.86F),
                     glm::vec3{0.075F}, 0);
    }
}

void sculpt_wheels(Sculpt& sculpt, int level) {
    for (const float side : {-1.0F, 1.0F}) {
        for (const float x : {-1.2F, 1.2F}) {
            sculpt.at({x, 0.32F, side * 0.62F}, {{1, 0, 0}, {0, 0, side}, {0, -side, 0}});
            sculpt.paint(0x242426).lathe({{0.32F, 0}, {0.32F, 0.22F}, {0, 0.22F}}, 12 - 7 * level);
            if (level == 0) {
                sculpt.paint(0xd8dadc).lathe({{0.19F, 0.23F}, {0, 0.27F}}, 10);
            }
        }
    }
    sculpt.at({0, 0, 0});
}

void sculpt_car(Sculpt& sculpt, int level, Rgb color, bool estate) {
    const float tail = estate ? -1.85F : -1.35F;
    const float roof_tail = tail + (estate ? 0.2F : 0.45F);
    sculpt.paint(color, Finish::Gloss);
    sculpt.prism({{-1.9F, 0.26F},
                  {1.9F, 0.26F},
                  {1.96F, 0.6F},
                  {1.8F, 0.82F},
                  {0.85F, 0.93F},
                  {-1.85F, 0.93F},
                  {-1.96F, 0.6F}},
                 0.8F);
    sculpt.prism(
        {{roof_tail - 0.05F, 1.4F}, {0.4F, 1.4F}, {0.2F, 1.48F}, {roof_tail + 0.15F, 1.48F}},
        0.73F);
    sculpt.paint(0x33444f, Finish::Gloss);
    sculpt.prism({{tail, 0.93F}, {0.85F, 0.93F}, {0.35F, 1.4F}, {roof_tail, 1.4F}}, 0.7F);
    sculpt_wheels(sculpt, level);
    if (level > 0) {
        return;
    }
    for (const float side : {-1.0F, 1.0F}) {
        const float z = side * 0.69F;
        sculpt.paint(color, Finish::Gloss).rod({0.85F, 0.92F, z}, {0.35F, 1.41F, z}, 0.055F);
        sculpt.rod({-0.3F, 0.92F, z}, {-0.3F, 1.41F, z}, 0.06F);
        sculpt.rod({tail, 0.92F, z}, {roof_tail, 1.41F, z}, 0.07F);
        sculpt.paint(0xfff6dc).ball({1.88F, 0.67F, side * 0.56F}, {0.08F, 0.11F, 0.13F}, 8);
        sculpt.paint(0xc02820).ball({-1.91F, 0.72F, side * 0.6F}, {0.05F, 0.07F, 0.14F}, 6);
        sculpt.paint(0xc8cacc).box({side * 1.95F - 0.07F, 0.32F, -0.83F},
                                   {side * 1.95F + 0.07F, 0.43F, 0.83F});
        sculpt.paint(colors::white)
            .box({side * 1.95F - 0.03F, 0.47F, -0.22F}, {side * 1.95F + 0.03F, 0.59F, 0.22F});
    }
}

void sculpt_stall(Sculpt& sculpt, int level, Rgb color) {
    for (const float yaw : {0.0F, 2 * quarter_turn}) {
        sculpt_canopy(sculpt.at({0, 0, 0}, yaw), color, 1.5F, {0, 2.75F}, {1.1F, 2.2F});
        sculpt.paint(colors::timber).rod({-1.4F, 0, 0.9F}, {-1.4F, 2.28F, 0.9F}, 0.045F);
        sculpt.rod({1.4F, 0, 0.9F}, {1.4F, 2.28F, 0.9F}, 0.045F);
    }
    sculpt.box({-1.3F, 0, -0.7F}, {1.3F, 0.85F, 0.7F});
    constexpr std::array<Rgb, 4> produce{0xe8862a, 0xc8342c, 0x8cb83c, 0xf0cc40};
    for (std::size_t heap = 0; heap < produce.size(); ++heap) {
        const float x = 0.62F * static_cast<float>(heap) - 0.93F;
        sculpt.paint(produce[heap]).clump({x, 0.88F, 0}, {0.29F, 0.24F, 0.6F}, 1 - level);
    }
}

void sculpt_cafe_table(Sculpt& sculpt, int level, Rgb color) {
    const int sides = level == 0 ? 10 : 6;
    sculpt.paint(color).lathe({{0, 2.6F}, {1.3F, 2.1F}, {1.3F, 2.22F}, {0, 2.72F}}, sides);
    sculpt.paint(colors::white)
        .lathe({{0, 0.68F}, {0.45F, 0.7F}, {0.45F, 0.74F}, {0, 0.74F}}, sides);
    sculpt.rod({0, 0, 0}, {0, 2.6F, 0}, 0.03F);
    for (int chair = 0; chair < 3 && level == 0; ++chair) {
        sculpt.at(on_circle(chair, 3, 0.8F, 0), full_turn * static_cast<float>(chair) / 3);
        sculpt.paint(colors::timber).box({-0.2F, 0.42F, -0.2F}, {0.2F, 0.46F, 0.2F});
        sculpt.box({-0.2F, 0.62F, 0.17F}, {0.2F, 0.86F, 0.2F});
        sculpt.paint(colors::iron);
        for (const float x : {-0.18F, 0.18F}) {
            sculpt.rod({x, 0, -0.18F}, {x, 0.42F, -0.18F}, 0.02F, 3);
            sculpt.rod({x, 0, 0.21F}, {x, 0.84F, 0.21F}, 0.02F, 3);
        }
    }
}

void sculpt_fountain(Sculpt& sculpt, int level) {
    const int sides = level == 0 ? 20 : 8;
    sculpt.paint(colors::stone);
    sculpt.lathe(
        {{2.9F, 0}, {2.8F, 0.5F}, {2.95F, 0.52F}, {2.95F, 0.66F}, {2.55F, 0.66F}, {2.55F, 0.4F}},
        sides);
    sculpt.lathe({{0.6F, 0.4F},
                  {0.3F, 1},
                  {0.35F, 1.6F},
                  {1.3F, 1.95F},
                  {1.35F, 2.1F},
                  {0.25F, 2.1F},
                  {0.16F, 2.9F},
                  {0.65F, 3.15F},
                  {0.65F, 3.25F},
                  {0, 3.25F}},
                 sides);
    sculpt.paint(colors::water, Finish::Gloss).lathe({{2.6F, 0.5F}, {0, 0.5F}}, sides);
    sculpt.paint(0xe0f2f6, Finish::Gloss).lathe({{0.05F, 3.25F}, {0.13F, 3.9F}, {0, 4.05F}}, 6);
    for (int jet = 0; jet < 10 && level == 0; ++jet) {
        const auto along = [&](int step) {
            const auto t = static_cast<float>(step) / 3;
            return on_circle(jet, 10, 1.3F + 0.7F * t, 2.08F - 1.6F * t * t);
        };
        for (int step = 0; step < 3; ++step) {
            sculpt.rod(along(step), along(step + 1), 0.03F, 3);
        }
    }
}

void sculpt_bunting(Sculpt& sculpt) {
    constexpr int flags = 26;
    const auto along = [](float flag) {
        const float t = 2 * flag / flags - 1;
        return glm::vec3{0, 6 + 1.1F * t * t, t * (to_road_middle - to_house_fronts)};
    };
    for (int flag = 0; flag < flags; ++flag) {
        const auto n = static_cast<float>(flag);
        const glm::vec3 tip = along(n + 0.5F) + glm::vec3{0.1F * std::sin(n * 2), -0.48F, 0};
        sculpt.paint(colors::iron).rod(along(n), along(n + 1), 0.012F, 3);
        sculpt.paint(flag % 2 == 0 ? colors::bright[flag / 2 % 5] : colors::white);
        sculpt.sheet({along(n + 0.2F), tip, along(n + 0.8F)});
    }
}

} // namespace

Props::Props(Workshop& workshop)
    : cypress(workshop.model("cypress", {60}, sculpt_cypress)),
      lamp(workshop.model("lamp", {40}, sculpt_lamp)),
      bench(workshop.model("bench", {20}, sculpt_bench)),
      planter(workshop.model("planter", {14}, sculpt_planter)),
      fountain(workshop.model("fountain", {40}, sculpt_fountain)) {
    for (const Rgb leaves : colors::leaves) {
        trees.push_back(workshop.model("tree", {44, 24}, [&](Sculpt& sculpt, int level) {
            sculpt_tree(sculpt, level, leaves);
        }));
    }
    for (const Rgb color : {0xc8382e, 0x7fb8c4, 0xf0e6cc, 0xe8b030, 0x2e5c48, 0x34507c}) {
        cars.push_back(workshop.model("car", {36}, [&](Sculpt& sculpt, int level) {
            sculpt_car(sculpt, level, color, cars.size() % 2 == 1);
        }));
    }
    for (const Rgb color : {colors::bright[0], colors::bright[1], colors::bright[2]}) {
        stalls.push_back(workshop.model(
            "stall", {30}, [&](Sculpt& sculpt, int level) { sculpt_stall(sculpt, level, color); }));
        cafe_tables.push_back(workshop.model("cafe table", {26}, [&](Sculpt& sculpt, int level) {
            sculpt_cafe_table(sculpt, level, color);
        }));
    }
    Sculpt post;
    post.paint(colors::iron).lathe({{0.08F, 0}, {0.06F, 0.8F}, {0, 0.88F}}, 6);
    bollard = workshop.model("bollard", post);
    Sculpt flags;
    sculpt_bunting(flags);
    bunting = workshop.model("bunting", flags);
}

} // namespace stillframe::app
