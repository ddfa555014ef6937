#pragma once

// Fits a user's own models into the town, whatever their units and wherever their origin. They are
// taken to face +Z, as glTF asks. Both calls fail on a model with nothing to draw.

#include "town/gait.hpp"
#include "town/workshop.hpp"

namespace stillframe::app {

/// Scales it to a square lot, with its front on the street.
[[nodiscard]] Result<Design> fit_building(const ModelRef& model);

/// Scales it to a person's size, finds its walk, and measures the stride from its feet.
[[nodiscard]] Result<Character> fit_walker(const ModelRef& model);

} // namespace stillframe::app
