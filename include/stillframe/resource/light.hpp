#pragma once

#include <stillframe/base/math.hpp>
#include <stillframe/resource/camera.hpp>
#include <stillframe/resource/environment.hpp>

#include <cstdint>
#include <limits>

namespace stillframe {

/// A sun, a cone of light, or a bulb.
enum class LightKind : std::uint8_t { Directional, Spot, Point };

/// A light as in KHR_lights_punctual. It shines along its object's -Z, whose scale is ignored.
/// The default is a sun that suits the default exposure and sky.
struct Light {
    LightKind kind = LightKind::Directional;
    glm::vec3 color{1.0F};  ///< Linear.
    float intensity = 3.0F; ///< Lux for a directional light, and candela for the others.
    /// The distance in metres at which a spot or point light ends. A short one saves work.
    float range = std::numeric_limits<float>::infinity();
    /// The angle in radians from a spot light's axis to where it starts to fade.
    float inner_cone = 0.0F;
    /// The angle to where it ends, which is at most a right angle.
    float outer_cone = 0.7853982F;

    bool casts_shadows = true;
    std::uint32_t shadow_resolution = 1024;   ///< The side of each of its shadow maps, in texels.
    std::uint32_t shadow_layers = all_layers; ///< Only objects on these layers block it.
    /// A mesh that is no more than this many metres each way, and whose bounds contain a spot or
    /// point light, is its housing and casts no shadow from it. With zero, every such mesh does.
    float housing_size = 0.5F;
};

/// What surrounds the scene and lights it from every side. Colours are linear, in cd/m².
struct Sky {
    glm::vec3 zenith{0.22F, 0.40F, 0.80F};
    glm::vec3 horizon{0.72F, 0.80F, 0.90F};
    glm::vec3 ground{0.30F, 0.28F, 0.25F};
    /// Distance fog: the fraction of a surface's light that each metre of air replaces with the
    /// horizon's.
    float haze = 0.0F;

    /// If there is one, it is the light and the background in place of the three colours.
    EnvironmentRef environment;
    glm::quat rotation{1.0F, 0.0F, 0.0F, 0.0F}; ///< Turns either kind of sky in the world.
    float intensity = 1.0F;                     ///< Multiplies either.
};

} // namespace stillframe
