#include "animation/playback/joint_edits.hpp"

#include <glm/ext/quaternion_common.hpp>
#include <glm/matrix.hpp>

#include <cmath>

namespace stillframe {
namespace {

const glm::quat no_rotation{1.0F, 0.0F, 0.0F, 0.0F};

/// A spline may pass through the zero quaternion, which the kernels take for no rotation.
glm::quat unit_rotation(const glm::quat& q) {
    const float square = glm::dot(q, q);
    return square > 1e-30F ? q * (1.0F / std::sqrt(square)) : no_rotation;
}

} // namespace

glm::quat mix_rotations(const glm::quat& from, const glm::quat& to, float share) {
    const glm::quat start = unit_rotation(from);
    const glm::quat end = unit_rotation(to);
    return start * (1.0F - share) + end * std::copysign(share, glm::dot(start, end));
}

LocalJoint LocalJoint::read(const detail::BlockRow* pose, std::uint32_t joint) {
    using detail::Rig;
    const detail::BlockRow* block = pose + joint / detail::block_lanes * Rig::joint_rows;
    const auto at = [&](std::size_t row) { return block[row].lanes[joint % detail::block_lanes]; };
    const auto three = [&](std::size_t row) {
        return glm::vec3{at(row), at(row + 1), at(row + 2)};
    };
    return {three(Rig::translation_row),
            {at(Rig::rotation_row + 3), three(Rig::rotation_row)},
            three(Rig::scale_row)};
}

void LocalJoint::write(detail::BlockRow* pose, std::uint32_t joint) const {
    using detail::Rig;
    detail::BlockRow* block = pose + joint / detail::block_lanes * Rig::joint_rows;
    const auto put = [&](std::size_t row, const auto& value) {
        for (glm::length_t i = 0; i < value.length(); ++i) {
            block[row + i].lanes[joint % detail::block_lanes] = value[i];
        }
    };
    put(Rig::translation_row, translation);
    put(Rig::rotation_row, rotation);
    put(Rig::scale_row, scale);
}

void apply_override(const JointOverride& edit, detail::BlockRow* pose) {
    LocalJoint local = LocalJoint::read(pose, edit.joint);
    if (const auto& given = edit.translation) {
        local.translation = edit.additive ? local.translation + *given * edit.weight
                                          : glm::mix(local.translation, *given, edit.weight);
    }
    if (const auto& given = edit.rotation) {
        local.rotation = edit.additive ? unit_rotation(local.rotation) *
                                             mix_rotations(no_rotation, *given, edit.weight)
                                       : mix_rotations(local.rotation, *given, edit.weight);
    }
    if (const auto& given = edit.scale) {
        local.scale =
            glm::mix(local.scale, edit.additive ? local.scale * *given : *given, edit.weight);
    }
    local.write(pose, edit.joint);
}

Affine rest_space_around(const Model& model, std::uint32_t joint) {
    const std::vector<Joint>& joints = model.desc().joints;
    Affine space;
    for (std::uint32_t at = joints[joint].parent; at != no_index; at = joints[at].parent) {
        const Joint& above = joints[at];
        space = Affine(Transform{above.translation, above.rotation, above.scale}) * space;
    }
    return space;
}

JointPlace JointPlace::through(const LocalJoint& above) const {
    // A mirror reflects the axis of a turn, and reverses its sense.
    const glm::vec3 signs = glm::step(0.0F, above.scale) * 2.0F - 1.0F;
    const glm::vec3 axis =
        glm::vec3{rotation.x, rotation.y, rotation.z} * signs * (signs.x * signs.y * signs.z);
    const glm::quat turn = unit_rotation(above.rotation);
    return {above.translation + turn * (above.scale * position),
            turn * glm::quat{rotation.w, axis}};
}

RootJoint RootJoint::of(const Model& model, std::uint32_t joint, bool turns) {
    if (joint == no_index) {
        return {.turns = turns};
    }
    const detail::Rig& rig = model.rig();
    const std::uint32_t top = rig.highest_moved[joint];
    const glm::dmat3 basis{rest_space_around(model, top).linear};
    RootJoint root{joint, top, turns, glm::inverse(basis)[1], glm::transpose(basis)[1]};
    root.rest =
        root.place(rig, [&](std::uint32_t at) { return LocalJoint::read(rig.rest.data(), at); });
    return root;
}

glm::quat RootJoint::heading(const glm::quat& rotation) const {
    const glm::quat turn = unit_rotation(rotation) * glm::conjugate(unit_rotation(rest.rotation));
    const glm::vec3 axis = glm::normalize(glm::dvec3(up));
    return unit_rotation({turn.w, axis * glm::dot(axis, glm::vec3{turn.x, turn.y, turn.z})});
}

void RootJoint::hold_in_place(const detail::Rig& rig, detail::BlockRow* pose) const {
    const JointPlace now = place(rig, [&](std::uint32_t at) { return LocalJoint::read(pose, at); });
    LocalJoint local = LocalJoint::read(pose, top);
    glm::vec3 offset = now.position - local.translation;
    if (turns) {
        const glm::quat back = glm::conjugate(heading(now.rotation));
        local.rotation = back * local.rotation;
        offset = back * offset;
    }
    local.translation =
        rest.position + up * glm::dot(height, now.position - rest.position) - offset;
    local.write(pose, top);
}

} // namespace stillframe
