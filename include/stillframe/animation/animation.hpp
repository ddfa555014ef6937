#pragma once

#include <stillframe/animation/joint_mask.hpp>
#include <stillframe/resource/model.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace stillframe {

enum class Ending : std::uint8_t { Loop, Clamp };

/// A moment of one of a model's clips. With no clip, the model is at rest.
struct Playback {
    std::uint32_t clip = no_index;
    double time = 0.0; ///< In seconds. It may be negative, or past the end.
    Ending ending = Ending::Loop;
};

/// A clip laid over the pose beneath it. What the clip does not drive is left as it is, and with no
/// clip the layer does nothing.
struct ClipLayer {
    Playback playback;
    float weight = 1.0F; ///< From 0 to 1.
    JointMask mask{};    ///< Multiplies the weight, for joints only.
    /// It adds how far the clip has come from its own time zero, and does not blend toward it.
    bool additive = false;
};

/// The host's own values for one joint, in the space of its parent. Those left out stay as they
/// are.
struct JointOverride {
    std::uint32_t joint = no_index;
    std::optional<glm::vec3> translation{};
    std::optional<glm::quat> rotation{};
    std::optional<glm::vec3> scale{};
    float weight = 1.0F; ///< From 0 to 1.
    /// The translation is added, the rotation turns the joint about its own axes, and the scale
    /// multiplies.
    bool additive = false;
};

/// All that decides a pose, in the order that it acts. The host advances the times; nothing here
/// runs by itself.
struct Animation {
    Playback playing;
    Playback fading_in;
    float fade = 0.0F; ///< From 0, which is all `playing`, to 1, which is all `fading_in`.
    std::vector<ClipLayer> layers{};
    /// This joint rises and falls as the clips have it, but does not travel over the ground.
    /// `root_motion` gives that travel, for the host to move the object by.
    std::uint32_t root_joint = no_index;
    bool root_turns = false; ///< The same goes for its turning about the vertical.
    std::vector<JointOverride> overrides{};
};

/// An evaluated pose, for game logic and tools. Frames do not need one.
struct Pose {
    std::vector<Matrix3x4> joints; ///< From each joint's space to the model's.
    std::vector<float> morph_weights;
    std::vector<std::uint32_t> hidden_parts; ///< Rising.

    /// From the mounted thing's space to the model's.
    [[nodiscard]] Affine place(const Mount& mount) const;
};

// These are safe on any thread. They fail on a clip or a joint that the model lacks, a mask for
// another skeleton, a number that is not finite, or a fade or a weight outside [0, 1].

[[nodiscard]] Result<Pose> evaluate_pose(const Model& model, const Animation& animation = {});

/// One of the model's cameras, with its lens as the clips have it. It also fails if there is no
/// such camera, or if they leave it with no view.
[[nodiscard]] Result<ModelCamera> evaluate_camera(const Model& model, std::uint32_t camera,
                                                  const Animation& animation = {});

/// The exact box around the posed triangles, lines and points that show. It visits every vertex.
[[nodiscard]] Result<Box> posed_bounds(const Model& model, const Animation& animation = {});

/// What selection tests: a sphere that holds every moment of the clips, at any weights.
[[nodiscard]] Result<Sphere> culling_bounds(const Model& model, const Animation& animation = {});

} // namespace stillframe
