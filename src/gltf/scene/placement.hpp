#pragma once

#include "gltf/io/notes.hpp"

#include <stillframe/resource/model.hpp>

#include <optional>
#include <utility>

namespace stillframe::gltf {

/// `rotation` is xyzw, of any length. One with no length does not turn.
[[nodiscard]] glm::dmat4 compose(const glm::dvec3& translation, const glm::dvec4& rotation,
                                 const glm::dvec3& scale);

/// From a node's space to its parent's.
[[nodiscard]] glm::dmat4 local_matrix(const Json& node);

/// The same without any shear.
[[nodiscard]] Transform local_transform(const Json& node);
/// The same with its shear, if it has more than rounding would leave.
[[nodiscard]] std::optional<Affine> sheared_placement(const Json& node);
[[nodiscard]] bool has_shear(const glm::dmat3& axes, double slack = 1e-6);

/// The node as a joint, which has no parent yet.
[[nodiscard]] Joint rest_joint(const Json& node);

/// A joint holds no shear, but a stretch between two turns does. If the node's matrix is sheared,
/// these are a parent and a child that make it up together. The child has the node's name.
[[nodiscard]] std::optional<std::pair<Joint, Joint>> sheared_joints(const Json& node);

/// Refuses a matrix whose numbers do not all fit in floats.
[[nodiscard]] Affine to_affine(const glm::dmat4& matrix, const Json& place);

void note_overruled_placement(const Json& node, Notes& notes);

} // namespace stillframe::gltf
