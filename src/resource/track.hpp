#pragma once

#include <stillframe/resource/clip.hpp>

#include <cstdint>
#include <vector>

namespace stillframe::detail {

/// The most floats that a kernel takes at once. Arrays that kernels read have this much slack.
inline constexpr std::size_t widest_vector = 16;

/// Every channel of a clip that has the same property, interpolation and key times. A key is stored
/// as rows with one column for each target, so sampling reads whole vectors and gathers nothing.
///
///     Step, Linear      a row for each component
///     Linear rotation   x, y, z, w, and the squared angle to the next key, which lies on the
///                       same side of the sphere
///     CubicSpline       the rows of the in-tangent, of the value, and of the out-tangent
struct Track {
    Property property{};
    Interpolation interpolation{};
    std::vector<float> times;
    std::vector<std::uint32_t> targets; ///< Rising.
    std::vector<float> values;

    [[nodiscard]] std::size_t components() const {
        return property == Property::MorphWeights ? 1 : property == Property::Rotation ? 4 : 3;
    }
    [[nodiscard]] bool is_slerp() const {
        return property == Property::Rotation && interpolation == Interpolation::Linear;
    }
    [[nodiscard]] std::size_t rows_per_key() const {
        return interpolation == Interpolation::CubicSpline ? 3 * components()
                                                           : components() + (is_slerp() ? 1 : 0);
    }
    [[nodiscard]] std::size_t index_of(std::size_t key, std::size_t row, std::size_t column) const {
        return (key * rows_per_key() + row) * targets.size() + column;
    }
    [[nodiscard]] bool has_consecutive_targets() const {
        return targets.back() - targets.front() + std::size_t{1} == targets.size();
    }
};

} // namespace stillframe::detail
