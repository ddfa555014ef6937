#pragma once

#include <stillframe/resource/model.hpp>

#include <cstdint>
#include <vector>

namespace stillframe {

enum class Ending : std::uint8_t { Loop, Clamp };

/// A moment of one of a model's clips. With no clip, the model is at rest.
struct Playback {
    std::uint32_t clip = no_index;
    double time = 0.0; ///< In seconds. It may be negative, or past the end.
    Ending ending = Ending::Loop;
};

/// All that decides a pose. The host advances the times; nothing here runs by itself.
struct Animation {
    Playback playing;
    Playback fading_in;
    float fade = 0.0F; ///< From 0, which is all `playing`, to 1, which is all `fading_in`.
};

/// An evaluated pose, for game logic and tools. Frames do not need one.
struct Pose {
    std::vector<Matrix3x4> joints; ///< From each joint's space to the model's.
    std::vector<float> morph_weights;
    std::vector<std::uint32_t> hidden_parts; ///< Rising.

    /// From the mounted thing's space to the model's.
    [[nodiscard]] Affine place(const Mount& mount) const;
};

// These are safe on any thread. They fail on a clip that the model lacks, a time that is not
// finite, or a fade outside [0, 1].

[[nodiscard]] Result<Pose> evaluate_pose(const Model& model, const Animation& animation = {});

/// One of the model's cameras, with its lens as the clips have it. It also fails if there is no
/// such camera, or if they leave it with no view.
[[nodiscard]] Result<ModelCamera> evaluate_camera(const Model& model, std::uint32_t camera,
                                                  const Animation& animation = {});

/// The exact box around the posed triangles, lines and points that show. It visits every vertex.
[[nodiscard]] Result<Box> posed_bounds(const Model& model, const Animation& animation = {});

/// What selection tests: a sphere that holds every moment of both clips, and every blend of them.
[[nodiscard]] Result<Sphere> culling_bounds(const Model& model, const Animation& animation = {});

} // namespace stillframe
