#include "town/fittings.hpp"

#include "town/lettering.hpp"

#include <array>
#include <string_view>

namespace stillframe::app {
namespace {

enum class WindowStyle : std::uint8_t { Shuttered, Pedimented, Keystoned };

constexpr std::array<std::string_view, 12> trades{"CAFE",   "BOOKS",  "BAKERY", "FLOWERS",
                                                  "GELATO", "TAILOR", "BISTRO", "CYCLES",
                                                  "MUSIC",  "GROCER", "TOYS",   "CAMERAS"};

void sculpt_shutters(Sculpt& sculpt, Rgb color) {
    for (const float left : {-1.24F, 0.72F}) {
        sculpt.paint(color).relief({left, pane_min.y}, {left + 0.52F, pane_max.y}, 0.06F);
        sculpt.paint(color, Finish::Plain, 0.62F);
        for (const float bottom : {0.85F, 1.62F}) {
            sculpt.panel({left + 0.09F, bottom}, {left + 0.43F, bottom + 0.68F}, 0.075F,
                         {1.2, 0.8});
        }
    }
}

void sculpt_window(Sculpt& sculpt, WindowStyle style, Rgb color) {
    sculpt.paint(colors::white);
    sculpt.relief({-0.7F, pane_min.y}, {pane_min.x, pane_max.y}, 0.11F);
    sculpt.relief({pane_max.x, pane_min.y}, {0.7F, pane_max.y}, 0.11F);
    sculpt.relief({-0.8F, pane_min.y - 0.12F}, {0.8F, pane_min.y}, 0.2F);
    sculpt.relief({-0.76F, pane_max.y}, {0.76F, pane_max.y + 0.16F}, 0.15F);
    sculpt.panel({-0.035F, pane_min.y}, {0.035F, 1.86F}, 0.06F);
    sculpt.panel({pane_min.x, 1.86F}, {pane_max.x, 1.93F}, 0.06F);
    switch (style) {
    case WindowStyle::Shuttered:
        sculpt_shutters(sculpt, color);
        break;
    case WindowStyle::Pedimented:
        sculpt.at({0, pane_max.y + 0.16F, 0.11F}).prism({{-0.9F, 0}, {0.9F, 0}, {0, 0.3F}}, 0.11F);
        sculpt.at({0, 0, 0}).relief({-0.62F, 0.3F}, {0.62F, 0.55F}, 0.05F);
        break;
    case WindowStyle::Keystoned:
        sculpt.relief({-0.13F, pane_max.y - 0.03F}, {0.13F, pane_max.y + 0.3F}, 0.21F);
        sculpt.panel({pane_min.x, 1.28F}, {pane_max.x, 1.33F}, 0.045F);
        break;
    }
}

void sculpt_flower_box(Sculpt& sculpt, int level, Rgb bloom) {
    sculpt.paint(colors::terracotta).relief({-0.64F, 0.5F}, {0.64F, 0.78F}, 0.36F);
    sculpt.paint(colors::leaves[2]).clump({0, 0.82F, 0.26F}, {0.72F, 0.2F, 0.2F}, 1 - level);
    sculpt.paint(bloom);
    for (int i = 0; i < 6; i += 1 + level) {
        const auto n = static_cast<float>(i);
        const glm::vec3 center{-0.55F + 0.22F * n, i % 2 == 0 ? 0.95F : 0.84F, 0.37F};
        sculpt.clump(center, glm::vec3{0.1F}, 0);
    }
}

void sculpt_balcony(Sculpt& sculpt, int level) {
    constexpr float half = 1.15F;
    constexpr float reach = 0.85F;
    sculpt.paint(colors::stone)
        .relief({-half - 0.06F, 0.14F}, {half + 0.06F, 0.28F}, reach + 0.06F);
    sculpt.relief({-0.95F, -0.16F}, {-0.8F, 0.14F}, 0.5F);
    sculpt.relief({0.8F, -0.16F}, {0.95F, 0.14F}, 0.5F);
    sculpt.paint(colors::iron);
    const std::array<glm::vec3, 4> rail{
        {{-half, 1.2F, 0}, {-half, 1.2F, reach}, {half, 1.2F, reach}, {half, 1.2F, 0}}};
    for (std::size_t side = 0; side < 3; ++side) {
        sculpt.rod(rail[side], rail[side + 1], 0.035F, 3);
        const int bars = (side == 1 ? 12 : 4) / (1 + level);
        for (int bar = 1; bar <= bars; ++bar) {
            const glm::vec3 top = glm::mix(rail[side], rail[side + 1],
                                           static_cast<float>(bar) / static_cast<float>(bars));
            sculpt.rod({top.x, 0.28F, top.z}, top, level == 0 ? 0.02F : 0.035F, 3);
        }
    }
}

void sculpt_door(Sculpt& sculpt, Rgb color) {
    sculpt.paint(colors::stone).relief({-0.95F, 0}, {0.95F, 0.14F}, 0.45F);
    sculpt.paint(colors::white).relief({-0.85F, 0.14F}, {-0.62F, 2.9F}, 0.18F);
    sculpt.relief({0.62F, 0.14F}, {0.85F, 2.9F}, 0.18F);
    sculpt.relief({-1, 2.9F}, {1, 3.12F}, 0.32F);
    sculpt.paint(color).panel({-0.62F, 0.14F}, {0.62F, 2.45F}, 0.1F);
    sculpt.paint(colors::iron).panel({-0.62F, 2.45F}, {0.62F, 2.9F}, 0.1F);
    sculpt.paint(color, Finish::Plain, 0.6F);
    for (const float left : {-0.48F, 0.08F}) {
        sculpt.panel({left, 0.35F}, {left + 0.4F, 1.05F}, 0.115F);
        sculpt.panel({left, 1.3F}, {left + 0.4F, 2.25F}, 0.115F);
    }
    sculpt.paint(colors::gold).panel({-0.14F, 1.14F}, {0.14F, 1.21F}, 0.115F);
}

/// A lit interior with shelves of goods, painted flat.
void sculpt_display(Sculpt& sculpt, int level, Random random) {
    sculpt.paint(colors::lamplight, Finish::Glow);
    sculpt.panel({-2.6F, 0.6F}, {2.6F, 3}, 0.1F, {0.12F, 0.6F});
    if (level > 0) {
        return;
    }
    for (const float shelf : {0.68F, 1.3F, 1.92F}) {
        sculpt.paint(colors::bark, Finish::Glow);
        sculpt.panel({-2.6F, shelf - 0.06F}, {1.3F, shelf}, 0.115F);
        for (int slot = 0; slot < 11; ++slot) {
            const glm::vec2 corner{-2.52F + 0.345F * static_cast<float>(slot), shelf};
            const glm::vec2 size{random.between(0.16F, 0.3F), random.between(0.18F, 0.44F)};
            sculpt.paint(random.pick(colors::stucco), Finish::Glow, 0.75F);
            sculpt.panel(corner, corner + size, 0.115F, {0.5F, 1});
        }
    }
}

void sculpt_shop_front(Sculpt& sculpt, int level, std::string_view trade, Rgb color) {
    sculpt.paint(color).relief({-2.85F, 3}, {2.85F, 3.66F}, 0.26F);
    sculpt.relief({-2.92F, 3.66F}, {2.92F, 3.76F}, 0.38F);
    sculpt.relief({-2.85F, 0}, {-2.6F, 3}, 0.24F);
    sculpt.relief({2.6F, 0}, {2.85F, 3}, 0.24F);
    sculpt.relief({1.3F, 0}, {1.5F, 3}, 0.22F);
    sculpt.relief({-2.6F, 0}, {1.3F, 0.6F}, 0.2F);
    sculpt.panel({1.5F, 0}, {2.6F, 0.95F}, 0.14F);
    sculpt.panel({-2.6F, 2.42F}, {2.6F, 2.5F}, 0.16F);
    for (const float x : {-1.33F, -0.03F}) {
        sculpt.panel({x, 0.6F}, {x + 0.06F, 3}, 0.14F);
    }
    if (level == 0) {
        sculpt.paint(colors::gold);
        sculpt_lettering(sculpt, trade, {0, 3.33F, 0.275F}, 0.36F);
    }
}

void sculpt_dormer(Sculpt& sculpt) {
    sculpt.at({0, 0, -1}).paint(colors::white);
    sculpt.prism({{-0.6F, 0}, {0.6F, 0}, {0.6F, 1.25F}, {0, 1.65F}, {-0.6F, 1.25F}}, 1);
    sculpt.at({0, 0, 0}).paint(0x39495a);
    sculpt.panel({-0.42F, 0.3F}, {-0.03F, 1.15F}, 0.02F);
    sculpt.panel({0.03F, 0.3F}, {0.42F, 1.15F}, 0.02F);
    sculpt.paint(colors::roofs[4]);
    for (const float x : {-0.78F, 0.78F}) {
        sculpt.sheet({{x, 1.19F, 0.15F}, {0, 1.71F, 0.15F}, {0, 1.71F, -2}, {x, 1.19F, -2}});
    }
}

Joinery make_joinery(Workshop& workshop, WindowStyle style, Rgb color, Rgb bloom) {
    Sculpt window;
    sculpt_window(window, style, color);
    Sculpt door;
    sculpt_door(door, color);
    return {.window = workshop.model("window", window),
            .flower_box = workshop.model(
                "flower box", {12},
                [&](Sculpt& sculpt, int level) { sculpt_flower_box(sculpt, level, bloom); }),
            .balcony = workshop.model("balcony", {24}, sculpt_balcony),
            .door = workshop.model("door", door)};
}

} // namespace

void sculpt_canopy(Sculpt& sculpt, Rgb color, float half_width, glm::vec2 back, glm::vec2 front) {
    const int stripes = 2 * static_cast<int>(half_width * 2.5F) + 1;
    const float width = 2 * half_width / static_cast<float>(stripes);
    for (int stripe = 0; stripe < stripes; ++stripe) {
        const float left = width * static_cast<float>(stripe) - half_width;
        const float right = left + width;
        sculpt.paint(stripe % 2 == 0 ? color : colors::white);
        sculpt.sheet({{left, front.y, front.x},
                      {right, front.y, front.x},
                      {right, back.y, back.x},
                      {left, back.y, back.x}});
        sculpt.sheet({{right, front.y, front.x},
                      {left, front.y, front.x},
                      {left + width / 6, front.y - 0.2F, front.x},
                      {right - width / 6, front.y - 0.2F, front.x}});
    }
}

Fittings::Fittings(Workshop& workshop, Random random) {
    for (std::size_t i = 0; i < 10; ++i) {
        const WindowStyle style = i < colors::joinery.size() ? WindowStyle::Shuttered
                                  : i % 2 == 0               ? WindowStyle::Pedimented
                                                             : WindowStyle::Keystoned;
        joinery.push_back(make_joinery(workshop, style, colors::joinery[i % colors::joinery.size()],
                                       i % 2 == 0 ? colors::bright[0] : colors::bright[5]));
    }
    for (const std::string_view trade : trades) {
        const Rgb color = colors::joinery[shops.size() % colors::joinery.size()];
        const Random goods = random.fork(shops.size());
        Shop shop{workshop.model("shop front", {36}, [&](Sculpt& sculpt, int level) {
            sculpt_shop_front(sculpt, level, trade, color);
            sculpt_display(sculpt, level, goods);
        })};
        if (shops.size() % 4 != 1) {
            Sculpt awning;
            sculpt_canopy(awning, random.pick(colors::bright), 2.7F, {0.2F, 3}, {1.6F, 2.5F});
            shop.awning = workshop.model("awning", awning);
        }
        shops.push_back(shop);
    }
    Sculpt sculpt;
    sculpt_dormer(sculpt);
    dormer = workshop.model("dormer", sculpt);
}

} // namespace stillframe::app
