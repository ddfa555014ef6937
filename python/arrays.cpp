#include "arrays.hpp"

namespace stillframe::python {

py::array new_array(const py::dtype& dtype, Shape batch, const Shape& one) {
    batch.insert(batch.end(), one.begin(), one.end());
    return {dtype, std::move(batch)};
}

py::array handle_array(std::span<const ObjectId> ids, const Shape& batch) {
    py::array array = new_array(py::dtype::of<std::int64_t>(), batch);
    std::ranges::transform(ids, static_cast<std::int64_t*>(array.mutable_data()), to_number);
    return array;
}

py::array matrix_array(std::span<const Affine> placements, const Shape& batch) {
    std::vector<glm::dmat4> by_rows;
    for (const Affine& placement : placements) {
        glm::dmat4 matrix(glm::dmat3(placement.linear));
        matrix[3] = {placement.position, 1.0};
        by_rows.push_back(glm::transpose(matrix));
    }
    return array_of<double>(by_rows.data(), batch, {4, 4});
}

} // namespace stillframe::python
