#pragma once

#include "town/sculpt.hpp"

#include <string_view>

namespace stillframe::app {

/// Paints capitals that face +Z, centred on `center`. Other characters leave a space.
void sculpt_lettering(Sculpt& sculpt, std::string_view text, const glm::vec3& center, float height);

} // namespace stillframe::app
