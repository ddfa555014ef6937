#pragma once

#include <stillframe/base/math.hpp>

#include <algorithm>
#include <cmath>
#include <span>

namespace stillframe {

inline bool is_finite(float value) {
    return std::isfinite(value);
}

inline bool is_finite(double value) {
    return std::isfinite(value);
}

template <glm::length_t Length, class T>
bool is_finite(const glm::vec<Length, T>& vector) {
    // Anything finite times zero is zero, and anything else is NaN.
    const auto zeros = vector * T{0};
    return glm::dot(zeros, zeros) == T{0};
}

template <glm::length_t Size>
bool is_finite(const glm::mat<Size, Size, float>& matrix) {
    for (glm::length_t column = 0; column < Size; ++column) {
        if (!is_finite(matrix[column])) {
            return false;
        }
    }
    return true;
}

inline bool is_finite(const glm::quat& q) {
    return is_finite(glm::vec4{q.x, q.y, q.z, q.w});
}

inline bool is_finite(const Matrix3x4& matrix) {
    return is_finite(matrix.rows[0]) && is_finite(matrix.rows[1]) && is_finite(matrix.rows[2]);
}

inline bool is_finite(const Affine& affine) {
    return is_finite(affine.position) && is_finite(affine.linear);
}

template <class Range>
bool all_finite(const Range& values) {
    return std::all_of(values.begin(), values.end(),
                       [](const auto& value) { return is_finite(value); });
}

/// Whether a quaternion can be normalised without leaving the range of a float.
inline bool is_rotation(const glm::quat& q) {
    const float square = glm::dot(q, q);
    return square >= 1e-30F && square <= 1e30F;
}

} // namespace stillframe
