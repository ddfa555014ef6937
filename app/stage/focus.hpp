#pragma once

// Which of a model is worth looking at.

#include <stillframe/base/bounds.hpp>
#include <stillframe/resource/mesh.hpp>

#include <span>
#include <vector>

namespace stillframe::app {

/// The mesh's bounds, less any few triangles that lie far from the rest.
[[nodiscard]] Box bounds_without_strays(const Mesh& mesh);

/// For each of a model's parts, given by its box, whether it is of the subject. Scraps that lie far
/// off are not, nor is a ground that dwarfs all that stands on it.
[[nodiscard]] std::vector<bool> choose_subject(std::span<const Box> parts);

} // namespace stillframe::app
