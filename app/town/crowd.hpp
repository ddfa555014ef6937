#pragma once

#include "town/gait.hpp"
#include "town/plan.hpp"

#include <stillframe/scene/scene.hpp>

#include <span>
#include <vector>

namespace stillframe::app {

struct Footstep {
    std::uint32_t walker = 0;
    bool left = false;
    double time = 0;
    glm::dvec3 position{0.0}; ///< In the world.
};

/// Walkers who go round the blocks and squares, each way on a lane of its own. All on one lane
/// keep the same pace, so none walks through another.
class Crowd {
public:
    Crowd() = default;
    Crowd(const Plan& plan, const glm::dvec3& origin, std::vector<Character> cast,
          std::size_t count, Random random);

    [[nodiscard]] Result<> spawn(Scene& scene);
    [[nodiscard]] Result<> pose(Scene& scene, double time);
    /// The steps that land after `from` and no later than `to`, in order of time.
    [[nodiscard]] std::vector<Footstep> footsteps(double from, double to) const;

    [[nodiscard]] std::span<const ObjectId> objects() const { return objects_; }
    /// Of each of those, as last posed.
    [[nodiscard]] std::span<const Animation> animations() const { return animations_; }

private:
    struct Walker {
        Circuit circuit;
        double speed;  ///< Negative for one who goes against the circuit.
        double start;  ///< How far along it is at time zero.
        double stride; ///< Signed as the speed is.
        std::size_t character;
        float scale;

        /// The clip is driven by distance and not by time, which is why no foot slides.
        [[nodiscard]] double cycles_at(double time) const {
            return (start + speed * time) / stride;
        }
        [[nodiscard]] Transform place_at(double time) const;
    };

    std::vector<Character> cast_;
    std::vector<Walker> walkers_;
    std::vector<ObjectId> objects_;
    std::vector<Transform> transforms_;
    std::vector<Animation> animations_;
};

} // namespace stillframe::app
