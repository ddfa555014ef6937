#pragma once

// Changes to single joints of a local pose, once its clips have been blended.

#include <stillframe/animation/animation.hpp>

#include "resource/models/rig.hpp"

namespace stillframe {

/// The blend that the kernels make: the short way round, and in a straight line. The two may have
/// any length, and the result is a little short of one.
[[nodiscard]] glm::quat mix_rotations(const glm::quat& from, const glm::quat& to, float share);

/// One joint of a local pose, in its parent's space.
struct LocalJoint {
    glm::vec3 translation;
    glm::quat rotation;
    glm::vec3 scale;

    [[nodiscard]] static LocalJoint read(const detail::BlockRow* pose, std::uint32_t joint);
    void write(detail::BlockRow* pose, std::uint32_t joint) const;
};

void apply_override(const JointOverride& edit, detail::BlockRow* pose);

/// From a joint's parent's space to the model's, at rest.
[[nodiscard]] Affine rest_space_around(const Model& model, std::uint32_t joint);

/// Where a joint is in an ancestor's space, and which way it faces there.
struct JointPlace {
    glm::vec3 position{0.0F};
    glm::quat rotation{1.0F, 0.0F, 0.0F, 0.0F};

    /// From that joint's space to its parent's.
    [[nodiscard]] JointPlace through(const LocalJoint& above) const;
};

/// The joint whose travel over the ground is left to its object. The ground is the model's XZ
/// plane.
///
/// The travel may come from the joint's ancestors, so it is taken out at `top`, above which no clip
/// moves anything. The places and vectors here are in the space of `top`'s parent.
struct RootJoint {
    std::uint32_t joint = no_index;
    std::uint32_t top = no_index; ///< An ancestor, or else the joint itself.
    bool turns = false;
    glm::vec3 up{0.0F};     ///< The model's +Y. It is not finite if that space is flat.
    glm::vec3 height{0.0F}; ///< Its dot product with a displacement is how far that rises.
    JointPlace rest;

    /// `joint` may be `no_index`.
    [[nodiscard]] static RootJoint of(const Model& model, std::uint32_t joint, bool turns);

    /// Where the joint is, given `local_of(index)` for it and each ancestor up to `top`.
    template <class LocalOf>
    [[nodiscard]] JointPlace place(const detail::Rig& rig, const LocalOf& local_of) const {
        const LocalJoint own = local_of(joint);
        JointPlace found{own.translation, own.rotation};
        for (std::uint32_t at = joint; at != top;) {
            at = rig.parents[at];
            found = found.through(local_of(at));
        }
        return found;
    }
    /// The part of the joint's turn from rest to `rotation` that is about `up`.
    [[nodiscard]] glm::quat heading(const glm::quat& rotation) const;
    /// Leaves the joint above or below its place at rest, and if it turns, facing as it does there.
    void hold_in_place(const detail::Rig& rig, detail::BlockRow* pose) const;
};

} // namespace stillframe
