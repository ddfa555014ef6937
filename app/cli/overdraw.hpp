#pragma once

#include <stillframe/resource/model.hpp>

namespace stillframe::app {

/// Refuses a model whose triangles or glass parts lie so deep on top of each other that a software
/// device would take minutes over one picture of that size. The loader's limits count vertices, and
/// miss this.
[[nodiscard]] Result<> check_overdraw(const Model& model, Extent size);

} // namespace stillframe::app
