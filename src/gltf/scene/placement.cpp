#include "gltf/scene/placement.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace stillframe::gltf {
namespace {

struct Trs {
    glm::dvec3 translation;
    glm::dvec4 rotation;
    glm::dvec3 scale;
};

Trs read_trs(const Json& node) {
    return {node["translation"].numbers(glm::dvec3(0.0)),
            node["rotation"].numbers(glm::dvec4(0, 0, 0, 1)),
            node["scale"].numbers(glm::dvec3(1.0))};
}

glm::dquat unit_quaternion(const glm::dvec4& xyzw) {
    return glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
}

/// Some exporters write an identity matrix beside the values that they mean.
bool uses_matrix(const Json& node) {
    return node["matrix"].numbers(glm::dmat4(1.0)) != glm::dmat4(1.0);
}

/// The unit vector along the part of `wanted` that is square to `axis`, or any that is square to
/// it.
glm::dvec3 square_to(const glm::dvec3& axis, const glm::dvec3& wanted) {
    const glm::dvec3 rest = wanted - axis * glm::dot(wanted, axis);
    if (glm::length(rest) > 1e-9 * glm::length(wanted) && glm::length(rest) > 0.0) {
        return glm::normalize(rest);
    }
    return glm::normalize(
        glm::cross(axis, std::abs(axis.x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0)));
}

/// Builds the rotation from the longest axes, so that a scale of zero or a mirror comes out right.
Trs decompose(const glm::dmat4& matrix) {
    const glm::dmat3 axes(matrix);
    std::array<glm::length_t, 3> order{0, 1, 2};
    std::ranges::sort(
        order, {}, [&](glm::length_t axis) { return std::pair(-glm::length(axes[axis]), axis); });
    const auto [first, second, third] = order;

    glm::dmat3 basis(1.0);
    if (glm::length(axes[first]) > 0.0) {
        basis[first] = glm::normalize(axes[first]);
        basis[second] = square_to(basis[first], axes[second]);
        basis[third] = glm::cross(basis[(third + 1) % 3], basis[(third + 2) % 3]);
    }
    const glm::dquat turn = glm::quat_cast(basis);
    return {
        matrix[3],
        {turn.x, turn.y, turn.z, turn.w},
        {glm::dot(axes[0], basis[0]), glm::dot(axes[1], basis[1]), glm::dot(axes[2], basis[2])}};
}

/// Whether two axes are farther from square than rounding would leave them.
bool is_askew(const glm::dvec3& a, const glm::dvec3& b, double slack) {
    return std::abs(glm::dot(a, b)) > slack * glm::length(a) * glm::length(b);
}

/// The rotation that, applied before `axes`, leaves them square to each other. It is found by
/// Jacobi's method, which turns one pair of them at a time.
glm::dmat3 squaring_turn(glm::dmat3 axes) {
    glm::dmat3 turn(1.0);
    for (glm::length_t step = 0; step < 30; ++step) {
        const glm::length_t i = step % 3;
        const glm::length_t j = (step + 1) % 3;
        if (is_askew(axes[i], axes[j], 1e-12)) {
            const double angle =
                std::atan(2 * glm::dot(axes[i], axes[j]) /
                          (glm::dot(axes[i], axes[i]) - glm::dot(axes[j], axes[j]))) /
                2;
            glm::dmat3 pair(1.0);
            pair[i][i] = pair[j][j] = std::cos(angle);
            pair[i][j] = std::sin(angle);
            pair[j][i] = -pair[i][j];
            axes = axes * pair;
            turn = turn * pair;
        }
    }
    return turn;
}

Joint joint_of(const Trs& trs, std::string_view name) {
    return {.name = std::string(name),
            .translation = trs.translation,
            .rotation = glm::quat(unit_quaternion(trs.rotation)),
            .scale = trs.scale};
}

} // namespace

glm::dmat4 compose(const glm::dvec3& translation, const glm::dvec4& rotation,
                   const glm::dvec3& scale) {
    const glm::dmat4 turn = glm::mat4_cast(unit_quaternion(rotation));
    return {turn[0] * scale.x, turn[1] * scale.y, turn[2] * scale.z, glm::dvec4(translation, 1.0)};
}

glm::dmat4 local_matrix(const Json& node) {
    if (uses_matrix(node)) {
        const glm::dmat4x3 affine(node["matrix"].numbers(glm::dmat4(1.0)));
        return {affine};
    }
    const Trs trs = read_trs(node);
    return compose(trs.translation, trs.rotation, trs.scale);
}

void note_overruled_placement(const Json& node, Notes& notes) {
    if ((node["translation"] || node["rotation"] || node["scale"]) && uses_matrix(node)) {
        notes.add(node, "it has a matrix, so its translation, rotation and scale are ignored");
    }
}

Joint rest_joint(const Json& node) {
    return joint_of(uses_matrix(node) ? decompose(local_matrix(node)) : read_trs(node),
                    node.name());
}

std::optional<std::pair<Joint, Joint>> sheared_joints(const Json& node) {
    if (!uses_matrix(node)) {
        return std::nullopt;
    }
    const glm::dmat4 matrix = local_matrix(node);
    const glm::dmat3 axes(matrix);
    constexpr double slack = 1e-3;
    if (!is_askew(axes[0], axes[1], slack) && !is_askew(axes[1], axes[2], slack) &&
        !is_askew(axes[2], axes[0], slack)) {
        return std::nullopt;
    }
    const glm::dmat4 turn(squaring_turn(axes));
    return std::pair(joint_of(decompose(matrix * turn), {}),
                     joint_of(decompose(glm::transpose(turn)), node.name()));
}

Affine to_affine(const glm::dmat4& matrix, const Json& place) {
    const auto fits = [](double each) {
        return std::abs(each) <= std::numeric_limits<float>::max();
    };
    if (!std::ranges::all_of(std::span(glm::value_ptr(matrix), 16), fits)) {
        place.refuse(ErrorCode::NotFinite, "its transform is not finite");
    }
    return Affine(matrix);
}

} // namespace stillframe::gltf
