#pragma once

#include "keywords.hpp"

#include <stillframe/animation/animation.hpp>

#include <vector>

namespace stillframe::python {

/// From the arguments of `Scene.set_animation`, one for each object of a batch.
[[nodiscard]] std::vector<Animation> read_animations(const Value& clip, const Value& time,
                                                     Keywords& keywords, const Shape& batch);

} // namespace stillframe::python
