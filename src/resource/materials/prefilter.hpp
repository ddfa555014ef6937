#pragma once

#include <stillframe/base/math.hpp>

#include <vector>

namespace stillframe {

struct RadianceImage {
    Extent size;
    std::vector<glm::vec3> texels;
};

/// The atlas that `Environment::reflections` describes, of an equirectangular image.
[[nodiscard]] RadianceImage prefiltered(RadianceImage equirectangular);

} // namespace stillframe
