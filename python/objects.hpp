#pragma once

#include "keywords.hpp"

#include <stillframe/scene/object.hpp>

#include <vector>

namespace stillframe::python {

/// Reads all the keywords of `Scene.spawn`, for each object of a batch.
[[nodiscard]] std::vector<ObjectDesc> read_objects(Keywords& keywords, const Shape& batch,
                                                   const Appearance& appearance = {});

} // namespace stillframe::python
