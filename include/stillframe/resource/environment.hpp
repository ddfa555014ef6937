#pragma once

#include <stillframe/resource/texture.hpp>

#include <memory>
#include <string>
#include <vector>

namespace stillframe {

/// An equirectangular image of all directions. The direction (x, y, z) is at atan2(z, x) / 2π + 1/2
/// from the left and acos(y) / π from the top, so the top row is +Y and the middle is +X.
struct EnvironmentDesc {
    std::string name;
    Extent size;
    std::vector<glm::vec3> radiance; ///< Linear, in cd/m², top row first.
};

class Environment;
/// Shared ownership of an environment.
using EnvironmentRef = std::shared_ptr<const Environment>;

/// What surrounds a scene, as its light and its background. Give it to a `Sky`. It is prefiltered
/// when it is made. Immutable, and safe to share between threads, scenes and renderers.
class Environment {
    struct Key {};

public:
    /// Copies the image and prefilters it, on the calling thread. Fails if the size is zero or does
    /// not match the pixels, or on a number that is negative or not finite.
    [[nodiscard]] static Result<EnvironmentRef> create(const EnvironmentDesc& desc);

    /// Only `create` can call this.
    explicit Environment(Key /*key*/) {}

    // For renderers. Both textures are in half floats.

    /// The image as it was given.
    [[nodiscard]] const TextureRef& background() const { return background_; }
    /// Seven octahedral maps about +Y, whose outermost texels lie on the fold. Map i is blurred for
    /// a roughness of (i / 6)^1.5, so the last is also the irradiance over π. Its side is the
    /// greater of 512 / 2^i and 32. The first is at the origin, and the others are at (512 + 32
    /// max(i − 4, 0), 512 − 2 × their side).
    [[nodiscard]] const TextureRef& reflections() const { return reflections_; }
    /// The texels of both textures, multiplied by this, are in cd/m².
    [[nodiscard]] float scale() const { return scale_; }

private:
    TextureRef background_;
    TextureRef reflections_;
    float scale_ = 1.0F;
};

} // namespace stillframe
