#pragma once

#include <stillframe/base/math.hpp>

#include <cstdint>
#include <random>

namespace stillframe::test {

/// Seeded values for property tests. The same seed gives the same values everywhere.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(engine_() % limit); }
    bool one_in(std::uint32_t chances) { return below(chances) == 0; }
    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(below(1U << 24)) * 0x1p-24F;
    }
    glm::vec3 within(float reach) {
        return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }
    glm::quat rotation() { return glm::normalize(glm::quat{between(-1, 1), within(1)}); }
    /// Uneven, and now and then mirrored.
    glm::vec3 scale() {
        return (within(0.6F) + 1.0F) * glm::vec3{one_in(5) ? -1.0F : 1.0F, 1.0F, 1.0F};
    }
    Transform transform(float reach) { return {within(reach), rotation(), scale()}; }

private:
    std::mt19937 engine_;
};

} // namespace stillframe::test
