#pragma once

#include <stillframe/animation/joint_mask.hpp>
#include <stillframe/resource/model.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace stillframe {

/// What a clip does outside its own length: repeat, or hold its first or last pose.
enum class Ending : std::uint8_t { Loop, Clamp };

/// One of a model's clips, at one time. With no clip, the model is in its rest pose.
struct Playback {
    std::uint32_t clip = no_index; ///< From `Model::find_clip`.
    double time = 0.0;             ///< In seconds. It may be negative, or past the end.
    Ending ending = Ending::Loop;
};

/// A clip that is applied over the pose beneath it. Whatever the clip does not animate is left as
/// it is, and a layer with no clip does nothing.
struct ClipLayer {
    Playback playback;
    float weight = 1.0F; ///< From 0 to 1.
    JointMask mask{};    ///< Multiplies the weight, for joints only.
    /// If so, it adds the difference between the clip's present pose and its pose at time zero.
    /// Otherwise it blends toward the clip's pose.
    bool additive = false;
};

/// Your own values for one joint, relative to its parent. Those that you leave out are not changed.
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

/// Everything that decides a pose. The fields are applied in this order. You advance the times:
/// nothing here runs by itself.
struct Animation {
    Playback playing;
    Playback fading_in;
    float fade = 0.0F; ///< From 0, which is all `playing`, to 1, which is all `fading_in`.
    std::vector<ClipLayer> layers{};
    /// This joint rises and falls as the clips say, but does not travel along X and Z.
    /// `root_motion` gives that travel, for you to move the object by.
    std::uint32_t root_joint = no_index;
    bool root_turns = false; ///< Also removes the root joint's turning about Y.
    std::vector<JointOverride> overrides{};
};

/// An evaluated pose, for game logic and tools. Frames do not need one.
struct Pose {
    std::vector<Matrix3x4> joints; ///< From each joint's space to the model's.
    std::vector<float> morph_weights;
    std::vector<std::uint32_t> hidden_parts; ///< Their indices, in rising order.

    /// The transform from the space of something on that mount to the model's, in this pose.
    [[nodiscard]] Affine place(const Mount& mount) const;
};

/// Works out the model's pose under that animation. It fails on a clip or a joint that the model
/// lacks, a mask for another skeleton, a number that is not finite, or a fade or a weight outside
/// [0, 1]. It is safe on any thread, as are the three functions below, which fail in the same ways.
[[nodiscard]] Result<Pose> evaluate_pose(const Model& model, const Animation& animation = {});

/// One of the model's cameras, with its lens as the clips have it. It also fails if there is no
/// such camera, or if the clips make its projection degenerate.
[[nodiscard]] Result<ModelCamera> evaluate_camera(const Model& model, std::uint32_t camera,
                                                  const Animation& animation = {});

/// The exact box around the visible triangles, lines and points in that pose, in the model's space.
/// It visits every vertex.
[[nodiscard]] Result<Box> posed_bounds(const Model& model, const Animation& animation = {});

/// The sphere that culling tests. It contains every pose of the animation's clips, at any weights.
[[nodiscard]] Result<Sphere> culling_bounds(const Model& model, const Animation& animation = {});

} // namespace stillframe
