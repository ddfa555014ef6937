#include "gltf/scene/placement.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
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
    const Json matrix = node["matrix"];
    return matrix && matrix.numbers(glm::dmat4(1.0)) != glm::dmat4(1.0);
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

Joint joint_of(const Transform& transform, std::string_view name) {
    return {.name = std::string(name),
            .translation = transform.position,
            .rotation = transform.rotation,
            .scale = transform.scale};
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

Transform local_transform(const Json& node) {
    if (uses_matrix(node)) {
        return Affine(local_matrix(node)).decomposed();
    }
    const Trs trs = read_trs(node);
    return {trs.translation, glm::quat(unit_quaternion(trs.rotation)), trs.scale};
}

std::optional<Affine> sheared_placement(const Json& node) {
    if (!uses_matrix(node)) {
        return std::nullopt;
    }
    const glm::dmat4 matrix = local_matrix(node);
    return has_shear(matrix) ? std::optional(Affine(matrix)) : std::nullopt;
}

bool has_shear(const glm::dmat3& axes, double slack) {
    return is_askew(axes[0], axes[1], slack) || is_askew(axes[1], axes[2], slack) ||
           is_askew(axes[2], axes[0], slack);
}

Joint rest_joint(const Json& node) {
    return joint_of(local_transform(node), node.name());
}

std::optional<std::pair<Joint, Joint>> sheared_joints(const Json& node) {
    if (!uses_matrix(node)) {
        return std::nullopt;
    }
    const glm::dmat4 matrix = local_matrix(node);
    const glm::dmat3 axes(matrix);
    if (!has_shear(axes, 1e-3)) {
        return std::nullopt;
    }
    const glm::dmat4 turn(squaring_turn(axes));
    return std::pair(joint_of(Affine(matrix * turn).decomposed(), {}),
                     joint_of(Affine(glm::transpose(turn)).decomposed(), node.name()));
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
