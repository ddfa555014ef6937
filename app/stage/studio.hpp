#pragma once

// How a lone model is framed and lit, whatever its size and wherever it is.

#include <stillframe/scene/scene.hpp>

#include <cstdint>
#include <span>

namespace stillframe::app {

inline constexpr float studio_fov = 0.6F; ///< Vertical, in radians.

/// Clips of a model that play together. Where two drive the same thing, the later wins.
using ClipList = std::span<const std::uint32_t>;

/// Loops each clip, but shows its last key at the very time of that key.
[[nodiscard]] Animation playing(const Model& model, ClipList clips, double time);

/// The first of the longest, or `no_index` if there are none.
[[nodiscard]] std::uint32_t longest_of(const Model& model, ClipList clips);

/// Around the model through the longest of the clips, or at rest for none. It is never empty or a
/// point, so there is always something to frame.
[[nodiscard]] Result<Box> motion_bounds(const Model& model, ClipList clips);

/// The same, but without stray scraps, or a ground that dwarfs what stands on it.
[[nodiscard]] Result<Box> subject_bounds(const Model& model, ClipList clips);

/// Looks at `subject` from the front, a little above and to one side, so that it fills the picture.
[[nodiscard]] Transform frame_subject(const Box& subject, float vertical_fov, Extent size);

/// The same, but fitted to the outline of the model's subject through the longest of the clips.
[[nodiscard]] Result<Transform> frame_motion(const Model& model, ClipList clips, float vertical_fov,
                                             Extent size);

/// A camera at `view` whose near plane and shadows take in all of `reach`. Its sharpest shadows are
/// on `subject`.
[[nodiscard]] Camera studio_camera(const Box& reach, const Box& subject, const Transform& view,
                                   float vertical_fov, Extent size);

struct StudioLighting {
    /// With one, the only other lights are the model's own, as they are.
    EnvironmentRef environment;
    bool shadows = true; ///< Of the studio's lights.
};

/// Spawns the model in a studio. If its own lights reach what `view` sees, they are
/// all scaled by one factor that exposes it well. Otherwise it gets studio lights, placed to suit
/// `view`.
[[nodiscard]] Result<ObjectId> stage_model(Scene& scene, const ModelRef& model,
                                           const Transform& view,
                                           const StudioLighting& lighting = {});

} // namespace stillframe::app
