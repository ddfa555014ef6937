#pragma once

#include <stillframe/base/math.hpp>

#include <array>
#include <cstdint>
#include <cstring>

namespace stillframe::detail {

/// Two `Matrix3x4` with each row of one beside that of the other, as a register holds them.
struct alignas(32) MatrixPair {
    static constexpr std::size_t row_stride = 8;

    std::array<float, 3 * row_stride> floats{};
};

/// Where one matrix starts in an array of pairs, in floats.
using Slot = std::size_t;

[[nodiscard]] constexpr Slot slot_of(std::size_t pair, std::size_t side) {
    return pair * 3 * MatrixPair::row_stride + side * 4;
}

inline void put_matrix(MatrixPair* pairs, Slot slot, const Matrix3x4& matrix) {
    for (std::size_t row = 0; row < 3; ++row) {
        std::memcpy(reinterpret_cast<float*>(pairs) + slot + row * MatrixPair::row_stride,
                    &matrix.rows[row], sizeof(glm::vec4));
    }
}

[[nodiscard]] inline Matrix3x4 matrix_at(const MatrixPair* pairs, Slot slot) {
    Matrix3x4 matrix;
    for (std::size_t row = 0; row < 3; ++row) {
        const float* from =
            reinterpret_cast<const float*>(pairs) + slot + row * MatrixPair::row_stride;
        matrix.rows[row] = {from[0], from[1], from[2], from[3]};
    }
    return matrix;
}

} // namespace stillframe::detail
