#pragma once

#include <stillframe/base/error.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace stillframe {

/// What a channel animates. Those up to `MorphWeights` make up a pose. For each of the others, the
/// comment says what `Channel::target` is the index of.
enum class Property : std::uint8_t {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
    Visibility, ///< A part, which shows while the value is above one half.
    Material,   ///< A part, which stands for all that share its material in the model.
    Light,      ///< One of the model's lights.
    Camera,     ///< One of its cameras.
};
/// How values are found between keys, as in glTF.
enum class Interpolation : std::uint8_t { Linear, Step, CubicSpline };

/// The keys of one property, laid out as in glTF.
struct Channel {
    Property property = Property::Translation;
    std::uint32_t target = 0; ///< A joint of the model, or the first of a run of its morph weights.
    Interpolation interpolation = Interpolation::Linear;
    std::vector<float> times; ///< In seconds, never falling. The end keys hold beyond them.
    /// For each key: xyz, xyzw, or a run of weights. A spline has three of those for each key:
    /// the in-tangent, the value and the out-tangent.
    std::vector<float> values;
    /// Which one to four numbers of a material, a light or a camera it drives: the name of a
    /// parameter of the material's layout; `color`, `intensity`, `range`, `inner_cone` or
    /// `outer_cone`; or `vertical_fov`, `height`, `near_plane`, `far_plane` or `aspect_ratio`. A
    /// channel does nothing in a model that lacks its light, camera or material parameter.
    std::string parameter;
};

/// What `Clip::create` takes.
struct ClipDesc {
    std::string name;
    std::vector<Channel> channels; ///< Where two drive the same thing, the first wins.
};

namespace detail {
struct ClipKeys;
}

class Clip;
/// Shared ownership of a clip.
using ClipRef = std::shared_ptr<const Clip>;

/// An immutable animation. Models with the same joints in the same order can share it.
class Clip {
    struct Key {};

public:
    /// Makes a clip, in a form that is fast to sample. Fails on a channel with no keys, falling
    /// times, the wrong number of values, a rotation of length zero, or a number that is not
    /// finite.
    [[nodiscard]] static Result<ClipRef> create(const ClipDesc& desc);

    /// Only `create` can call this.
    Clip(Key /*key*/, const ClipDesc& desc);
    ~Clip();

    /// The name that `Model::find_clip` looks for.
    [[nodiscard]] const std::string& name() const { return name_; }
    /// The time of its last key, in seconds.
    [[nodiscard]] float duration() const { return duration_; }
    /// The channels that are not of the pose, as they were given.
    [[nodiscard]] std::span<const Channel> parameter_channels() const {
        return parameter_channels_;
    }
    /// For the library's own use.
    [[nodiscard]] const detail::ClipKeys& keys() const { return *keys_; }

private:
    std::string name_;
    std::unique_ptr<const detail::ClipKeys> keys_;
    std::vector<Channel> parameter_channels_;
    float duration_ = 0.0F;
};

} // namespace stillframe
