#include "town/crowd.hpp"

#include "common/fail.hpp"
#include "town/workshop.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace stillframe::app {
namespace {

struct Lane {
    Circuit circuit;
    double direction;
    double appeal; ///< Its share of the crowd, relative to the other lanes'.
};

std::vector<Lane> lanes_of(const Plan& plan, const glm::dvec3& origin) {
    const glm::dvec3 market = plan.square_center(plan.market());
    std::vector<Lane> lanes;
    const auto add_pair = [&](const glm::dvec3& center, double inner, double radius) {
        const double bustle = 1 + 16 * std::exp(-std::pow(glm::distance(center, market) / 50, 2));
        for (const double outward : {0.0, 0.8}) {
            const Circuit circuit{origin + center + glm::dvec3{0, kerb_height, 0}, inner + outward,
                                  radius + outward};
            lanes.push_back({circuit, outward > 0 ? 1.0 : -1.0, bustle * circuit.length()});
        }
    };
    for (const Plan::Cell cell : plan.blocks()) {
        add_pair(plan.block_center(cell), to_house_fronts + 1.7, 1.7);
    }
    for (const Plan::Cell cell : plan.squares()) {
        add_pair(plan.square_center(cell), square_to_kerb - 1.6, 1.6);
    }
    return lanes;
}

} // namespace

Transform Crowd::Walker::place_at(double time) const {
    return within(circuit.at(start + speed * time),
                  placed({0, 0, 0}, speed < 0 ? 2 * quarter_turn : 0, scale));
}

Crowd::Crowd(const Plan& plan, const glm::dvec3& origin, std::vector<Character> cast,
             std::size_t count, Random random)
    : cast_(std::move(cast)) {
    double natural_speed = 0;
    for (const Character& character : cast_) {
        natural_speed +=
            character.stride / character.cycle_seconds / static_cast<double>(cast_.size());
    }
    const std::vector<Lane> lanes = lanes_of(plan, origin);
    double appeal_left = 0;
    for (const Lane& lane : lanes) {
        appeal_left += lane.appeal;
    }
    for (const Lane& lane : lanes) {
        const auto unplaced = static_cast<double>(count - walkers_.size());
        const double here = std::round(unplaced * std::min(lane.appeal / appeal_left, 1.0));
        const double speed = natural_speed * random.between(0.88F, 1.15F) * lane.direction;
        appeal_left -= lane.appeal;
        for (int i = 0; i < static_cast<int>(here); ++i) {
            const double jitter = random.between(0.1F, 0.9F);
            const double start = (i + jitter) / here * lane.circuit.length();
            const std::size_t character = random.below(cast_.size());
            const float scale = random.between(0.92F, 1.06F);
            const double stride = cast_[character].stride * scale * lane.direction;
            walkers_.push_back({lane.circuit, speed, start, stride, character, scale});
        }
    }
}

Result<> Crowd::spawn(Scene& scene) {
    std::vector<ObjectDesc> descs;
    descs.reserve(walkers_.size());
    for (const Walker& walker : walkers_) {
        descs.push_back({.appearance = {cast_[walker.character].model}});
    }
    objects_.resize(descs.size());
    STILLFRAME_TRY(scene.create(descs, objects_));
    return pose(scene, 0);
}

Result<> Crowd::pose(Scene& scene, double time) {
    transforms_.clear();
    animations_.clear();
    for (const Walker& walker : walkers_) {
        const Character& character = cast_[walker.character];
        const double phase = glm::fract(walker.cycles_at(time));
        Transform fit = character.fit;
        fit.position -= character.drift * phase;
        transforms_.push_back(within(walker.place_at(time), fit));
        animations_.push_back({.playing = {character.clip, phase * character.cycle_seconds}});
    }
    STILLFRAME_TRY(scene.set_transforms(objects_, transforms_));
    return scene.set_animations(objects_, animations_);
}

std::vector<Footstep> Crowd::footsteps(double from, double to) const {
    std::vector<Footstep> steps;
    for (std::uint32_t index = 0; index < walkers_.size(); ++index) {
        const Walker& walker = walkers_[index];
        const auto steps_by = [&](double time) {
            return static_cast<std::int64_t>(std::floor(2 * walker.cycles_at(time)));
        };
        for (std::int64_t step = steps_by(from) + 1; step <= steps_by(to); ++step) {
            const double time =
                (static_cast<double>(step) / 2 * walker.stride - walker.start) / walker.speed;
            const bool left = step % 2 == 0;
            const glm::dvec3 foot{left ? body::hip_offset : -body::hip_offset, 0, body::stride / 4};
            steps.push_back({index, left, time, Affine(walker.place_at(time)).apply(foot)});
        }
    }
    std::ranges::sort(steps, {},
                      [](const Footstep& step) { return std::tuple(step.time, step.walker); });
    return steps;
}

} // namespace stillframe::app
