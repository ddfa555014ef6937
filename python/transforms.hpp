#pragma once

#include "keywords.hpp"

#include <vector>

namespace stillframe::python {

/// From 4 × 4 matrices. It refuses one whose last row is not (0, 0, 0, 1).
[[nodiscard]] std::vector<Affine> read_affines(const Value& matrices, const Shape& batch);

/// Applies the placement keywords, which `Scene.set_transform` describes, to a batch's transforms.
void read_placement(Keywords& keywords, const Shape& batch, std::vector<Transform>& transforms);
/// For one new object.
[[nodiscard]] Transform read_placement(Keywords& keywords);

} // namespace stillframe::python
