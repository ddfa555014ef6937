#include "town/people.hpp"

#include <array>

namespace stillframe::app {
namespace {

constexpr std::array<Rgb, 5> complexions{0xf0c4a4, 0xdca880, 0xb87c54, 0x84543a, 0xe8b898};
constexpr std::array<Rgb, 5> hair_colors{0x2c221e, 0x5c3a24, 0xc8a058, 0x984824, 0xb8b4b0};
constexpr std::array<Rgb, 8> shirts{0xd8443a, 0xf2b632, 0x2f8f88, 0x3a72b8,
                                    0xf4efe4, 0xe87a34, 0x7c5494, 0x5c8c4c};
constexpr std::array<Rgb, 5> trousers{0x34486c, 0x383a42, 0xb8a078, 0x54709c, 0x6c4434};

enum class Cut : std::uint8_t { Shirt, Coat, Dress };

struct Outfit {
    Cut cut;
    Rgb skin;
    Rgb hair;
    Rgb top;
    Rgb bottom;
};

int limb_sides(int level) {
    return std::array{8, 4, 3}[level];
}

void sculpt_head(Sculpt& sculpt, int level, const Outfit& outfit) {
    const int sides = std::array{12, 6, 3}[level];
    sculpt.bind(body::head)
        .paint(outfit.skin)
        .ball({0, 1.635F, 0.01F}, {0.1F, 0.125F, 0.11F}, sides);
    if (level == 2) {
        return;
    }
    sculpt.bind(body::head, body::chest, body::neck_height);
    sculpt.rod({0, 1.44F, 0}, {0, 1.56F, 0}, 0.048F, limb_sides(level));
    sculpt.bind(body::head).paint(outfit.hair);
    sculpt.ball({0, 1.675F, -0.018F}, {0.112F, 0.11F, 0.118F}, sides);
    if (outfit.cut == Cut::Dress) {
        sculpt.ball({0, 1.56F, -0.06F}, {0.115F, 0.16F, 0.085F}, sides);
    }
    if (level == 0) {
        sculpt.paint(outfit.skin).ball({0, 1.62F, 0.118F}, {0.016F, 0.024F, 0.02F}, 6);
        for (const float x : {-0.04F, 0.04F}) {
            sculpt.paint(0x28201c).ball({x, 1.648F, 0.104F}, glm::vec3{0.012F}, 6);
        }
    }
}

void sculpt_arm(Sculpt& sculpt, int level, const Outfit& outfit, const body::Side& side) {
    const int sides = limb_sides(level);
    sculpt.at({body::shoulder_offset * side.x, 0, 0})
        .bind(side.arm, side.forearm, body::elbow_height);
    if (level == 2) {
        sculpt.paint(outfit.top).lathe({{0.045F, 0.82F}, {0.065F, 1.44F}}, sides);
        return;
    }
    const float cuff = outfit.cut == Cut::Coat ? 0.9F : 1.2F;
    sculpt.paint(outfit.skin)
        .lathe({{0, 0.77F}, {0.04F, 0.82F}, {0.03F, 0.89F}, {0.043F, 1.13F}, {0.045F, 1.22F}},
               sides);
    sculpt.paint(outfit.top)
        .lathe({{0.05F, cuff}, {0.055F, (cuff + 1.36F) / 2}, {0.062F, 1.41F}, {0, 1.46F}}, sides);
}

void sculpt_top(Sculpt& sculpt, int level, const Outfit& outfit) {
    const auto cut = static_cast<std::size_t>(outfit.cut);
    const glm::vec2 hem =
        std::array<glm::vec2, 3>{{{0.19F, 0.9F}, {0.23F, 0.72F}, {0.29F, 0.58F}}}[cut];
    const float waist = outfit.cut == Cut::Dress ? 0.14F : 0.17F;
    sculpt.at({0, 0, 0}, scaling({1, 1, outfit.cut == Cut::Shirt ? 0.66F : 0.78F}));
    sculpt.bind(body::chest, body::pelvis, body::waist_height).paint(outfit.top);
    if (level == 2) {
        sculpt.lathe({hem, {0.21F, 1.44F}, {0, 1.52F}}, 4);
    } else {
        sculpt.lathe({hem, {waist, 1.08F}, {0.185F, 1.3F}, {0.2F, 1.43F}, {0.05F, 1.49F}},
                     level == 0 ? 12 : 6);
    }
    sculpt_arm(sculpt, level, outfit, body::left);
    sculpt_arm(sculpt, level, outfit, body::right);
}

void sculpt_legs(Sculpt& sculpt, int level, const Outfit& outfit) {
    const bool bare = outfit.cut == Cut::Dress;
    for (const body::Side& side : {body::left, body::right}) {
        const glm::vec3 below_hip{body::hip_offset * side.x, 0, 0};
        sculpt.at(below_hip, scaling(bare ? glm::vec3{0.75F, 1, 0.75F} : glm::vec3{1}));
        sculpt.bind(side.thigh, side.shin, body::knee_height)
            .paint(bare ? outfit.skin : outfit.bottom);
        if (level == 2) {
            sculpt.lathe({{0.06F, 0}, {0.11F, 0.95F}}, 3);
            continue;
        }
        sculpt.lathe(
            {{0.05F, 0.07F}, {0.066F, 0.42F}, {0.066F, 0.5F}, {0.075F, 0.58F}, {0.092F, 0.95F}},
            limb_sides(level));
        sculpt.at(below_hip, -quarter_turn).bind(side.foot).paint(0x30261f);
        sculpt.prism({{-0.07F, 0},
                      {body::toe_reach, 0},
                      {body::toe_reach, 0.04F},
                      {0.03F, 0.1F},
                      {-0.06F, 0.1F}},
                     0.048F);
    }
}

// These two are in the space of the joint that carries them.

void sculpt_hat(Sculpt& sculpt, int level) {
    sculpt.at({0, 0.215F, -0.01F}).paint(0xe4cc94);
    sculpt.lathe({{0, 0}, {0.2F, 0}, {0.12F, 0.02F}, {0.1F, 0.11F}, {0, 0.12F}},
                 level == 0 ? 12 : 4);
}

void sculpt_bag(Sculpt& sculpt, int level, Rgb color) {
    sculpt.paint(color).box({-0.05F, -0.68F, -0.16F}, {0.05F, -0.43F, 0.16F});
    if (level == 0) {
        sculpt.rod({0, -0.43F, -0.1F}, {0, -0.31F, 0}, 0.01F);
        sculpt.rod({0, -0.43F, 0.1F}, {0, -0.31F, 0}, 0.01F);
    }
}

Character make_person(Workshop& workshop, ModelDesc desc, const Outfit& outfit, bool hatted) {
    using Tailor = void (*)(Sculpt&, int, const Outfit&);
    const auto dress = [&](const char* name, float metres, Tailor tailor) {
        const auto shape = [&](Sculpt& sculpt, int level) { tailor(sculpt, level, outfit); };
        for (Part& part : workshop.parts(name, {26 * metres, 8 * metres}, shape)) {
            part.skin = 0;
            desc.parts.push_back(std::move(part));
        }
    };
    dress("head", 0.45F, sculpt_head);
    dress("top", 1, sculpt_top);
    dress("legs", 1, sculpt_legs);

    const auto bag = [&](Sculpt& sculpt, int level) { sculpt_bag(sculpt, level, colors::timber); };
    for (Part& part :
         hatted ? workshop.parts("hat", {12}, sculpt_hat) : workshop.parts("bag", {12}, bag)) {
        part.mount.joint = hatted ? body::head : body::right.forearm;
        desc.parts.push_back(std::move(part));
    }
    return {
        .model = workshop.keep(Model::create(std::move(desc))), .clip = 0, .stride = body::stride};
}

} // namespace

std::vector<Character> make_people(Workshop& workshop, Random random) {
    const ModelDesc skeleton = workshop.keep(walking_skeleton());
    std::vector<Character> people;
    for (std::size_t i = 0; i < 2 * shirts.size(); ++i) {
        const Outfit outfit{static_cast<Cut>(i % 3), random.pick(complexions),
                            random.pick(hair_colors), shirts[i % shirts.size()],
                            random.pick(trousers)};
        people.push_back(make_person(workshop, skeleton, outfit, i % 4 == 1));
    }
    return people;
}

} // namespace stillframe::app
