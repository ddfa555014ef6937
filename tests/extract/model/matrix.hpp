#pragma once

// The reference's own arithmetic: doubles and plain loops, which are quick even unoptimised.

#include <stillframe/base/math.hpp>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace stillframe::test {

inline double distance_between(const glm::dvec3& a, const glm::dvec3& b) {
    return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) +
                     (a.z - b.z) * (a.z - b.z));
}

/// An affine matrix as three rows.
struct Matrix {
    double at[3][4]{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};

    Matrix() = default;
    Matrix(const glm::dmat3& linear, const glm::dvec3& position) {
        for (int row = 0; row < 3; ++row) {
            for (int column = 0; column < 3; ++column) {
                at[row][column] = linear[column][row];
            }
            at[row][3] = position[row];
        }
    }
    explicit Matrix(const Affine& affine) : Matrix(affine.linear, affine.position) {}
    explicit Matrix(const Transform& transform) {
        glm::dmat3 linear = glm::mat3_cast(glm::normalize(glm::dquat(transform.rotation)));
        for (int axis = 0; axis < 3; ++axis) {
            linear[axis] *= transform.scale[axis];
        }
        *this = {linear, transform.position};
    }
    explicit Matrix(const Matrix3x4& matrix, const glm::dvec3& origin = {0, 0, 0}) {
        for (int row = 0; row < 3; ++row) {
            const glm::vec4& from = matrix.rows[row];
            at[row][0] = from.x;
            at[row][1] = from.y;
            at[row][2] = from.z;
            at[row][3] = from.w + origin[row];
        }
    }

    [[nodiscard]] glm::dvec3 column(int i) const { return {at[0][i], at[1][i], at[2][i]}; }
    [[nodiscard]] glm::dvec3 position() const { return column(3); }
    [[nodiscard]] glm::dmat3 linear() const { return {column(0), column(1), column(2)}; }

    [[nodiscard]] glm::dvec3 apply(const glm::dvec3& p) const {
        return {at[0][0] * p.x + at[0][1] * p.y + at[0][2] * p.z + at[0][3],
                at[1][0] * p.x + at[1][1] * p.y + at[1][2] * p.z + at[1][3],
                at[2][0] * p.x + at[2][1] * p.y + at[2][2] * p.z + at[2][3]};
    }
    [[nodiscard]] double determinant() const {
        return at[0][0] * (at[1][1] * at[2][2] - at[1][2] * at[2][1]) -
               at[0][1] * (at[1][0] * at[2][2] - at[1][2] * at[2][0]) +
               at[0][2] * (at[1][0] * at[2][1] - at[1][1] * at[2][0]);
    }
    /// The longest axis. Without shear no vector grows by more, and with it none by √3 times more.
    [[nodiscard]] double stretch() const {
        double most = 0.0;
        for (int i = 0; i < 3; ++i) {
            most = std::max(most, at[0][i] * at[0][i] + at[1][i] * at[1][i] + at[2][i] * at[2][i]);
        }
        return std::sqrt(most);
    }
    /// False if either holds a NaN.
    [[nodiscard]] bool is_near(const Matrix& other, double in_linear, double in_position) const {
        for (int row = 0; row < 3; ++row) {
            for (int i = 0; i < 4; ++i) {
                if (!(std::abs(at[row][i] - other.at[row][i]) <=
                      (i < 3 ? in_linear : in_position))) {
                    return false;
                }
            }
        }
        return true;
    }

    friend Matrix operator*(const Matrix& outer, const Matrix& inner) {
        Matrix product;
        for (int row = 0; row < 3; ++row) {
            const double* left = outer.at[row];
            for (int i = 0; i < 4; ++i) {
                product.at[row][i] = left[0] * inner.at[0][i] + left[1] * inner.at[1][i] +
                                     left[2] * inner.at[2][i] + (i == 3 ? left[3] : 0.0);
            }
        }
        return product;
    }
};

inline std::string text_of(const glm::dvec3& v) {
    return fmt::format("({:.4f}, {:.4f}, {:.4f})", v.x, v.y, v.z);
}

inline std::string text_of(const Matrix& m) {
    return fmt::format("[x {} y {} z {} at {}]", text_of(m.column(0)), text_of(m.column(1)),
                       text_of(m.column(2)), text_of(m.position()));
}

} // namespace stillframe::test
