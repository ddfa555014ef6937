#pragma once

// NumPy arrays for results. Each owns its memory.

#include "value.hpp"

#include <algorithm>
#include <span>

namespace stillframe::python {

/// Uninitialised, and of the batch's shape followed by one element's.
[[nodiscard]] py::array new_array(const py::dtype& dtype, Shape batch, const Shape& one = {});

/// `elements` holds packed `Scalar`s, as many as the shapes call for.
template <class Scalar>
[[nodiscard]] py::array array_of(const void* elements, const Shape& batch, const Shape& one = {}) {
    py::array array = new_array(py::dtype::of<Scalar>(), batch, one);
    std::copy_n(static_cast<const Scalar*>(elements), array.size(),
                static_cast<Scalar*>(array.mutable_data()));
    return array;
}

[[nodiscard]] py::array handle_array(std::span<const ObjectId> ids, const Shape& batch);
/// Of 4 × 4 matrices that act on columns.
[[nodiscard]] py::array matrix_array(std::span<const Affine> placements, const Shape& batch);

} // namespace stillframe::python
