#include <stillframe/base/math.hpp>

#include "base/rotation.hpp"

#include <glm/gtc/quaternion.hpp>

namespace stillframe {

Affine::Affine(const Transform& transform)
    : position(transform.position), linear(basis_of(transform.rotation, transform.scale)) {}

Matrix3x4 Matrix3x4::from(const Affine& affine, const glm::dvec3& origin) {
    const glm::mat3& m = affine.linear;
    const glm::vec3 offset{affine.position - origin};
    return {{glm::vec4{m[0].x, m[1].x, m[2].x, offset.x},
             glm::vec4{m[0].y, m[1].y, m[2].y, offset.y},
             glm::vec4{m[0].z, m[1].z, m[2].z, offset.z}}};
}

Affine Matrix3x4::affine() const {
    const glm::mat3 transposed{glm::vec3(rows[0]), glm::vec3(rows[1]), glm::vec3(rows[2])};
    return {glm::transpose(transposed), translation()};
}

glm::dmat3 facing_along(const glm::dvec3& forward, const glm::dvec3& up) {
    glm::dvec3 right = glm::cross(forward, glm::normalize(up));
    if (glm::dot(right, right) < 1e-12) {
        const bool along_z = std::abs(forward.z) > 0.5;
        right = glm::cross(forward, along_z ? glm::dvec3{0, 1, 0} : glm::dvec3{0, 0, -1});
    }
    right = glm::normalize(right);
    return {right, glm::cross(right, forward), -forward};
}

Transform look_at(const glm::dvec3& eye, const glm::dvec3& target, const glm::dvec3& up) {
    const glm::dquat rotation = glm::quat_cast(facing_along(glm::normalize(target - eye), up));
    return {.position = eye, .rotation = glm::quat(rotation)};
}

} // namespace stillframe
