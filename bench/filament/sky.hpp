#pragma once

#include <filament/Engine.h>

namespace stillframe::bench {

/// Gives the scene Stillframe's default sky, as its background and its light from all around. The
/// engine owns all that this makes.
void add_default_sky(filament::Engine& engine, filament::Scene& scene);

} // namespace stillframe::bench
