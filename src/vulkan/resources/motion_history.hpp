#pragma once

#include "vulkan/device/flat_map.hpp"

#include <stillframe/frame/snapshot.hpp>
#include <stillframe/vulkan/output.hpp>

#include <map>
#include <memory>

namespace stillframe::vulkan {

/// All that decides where the vertices of one instance are.
struct InstanceState {
    ObjectId object;
    std::uint32_t part = 0;
    std::uint16_t continuity = 0;
    Affine placement;
    glm::vec4 values{0.0F};
    std::span<const Matrix3x4> palette;
    std::span<const float> morph_weights;
};

/// Of the draw's entry at that index of `Snapshot::entries`. Its spans are the snapshot's.
[[nodiscard]] InstanceState state_of(const Snapshot& frame, const Draw& draw, std::uint32_t index);

/// The instances that one view drew, by their keys. It needs nothing of the snapshot.
class ShownInstances {
public:
    ShownInstances(const Snapshot& frame, const View& view);
    ShownInstances(const ShownInstances&) = delete;

    /// That part of whichever object had that one's slot, or null. With `no_index`, any part.
    [[nodiscard]] const InstanceState* find(ObjectId object, std::uint32_t part) const;

private:
    /// Points the states at copies of their palettes and weights.
    void keep_poses();

    std::vector<InstanceState> states_;
    FlatMap<std::uint32_t> by_key_;
    std::map<const Matrix3x4*, std::vector<Matrix3x4>> palettes_; ///< Parts share them.
    std::vector<float> morph_weights_;
};

/// One frame, as one camera showed it.
struct ShownFrame {
    FrameId id;
    double time = 0.0;
    View view;
    glm::quat sky_rotation{1.0F, 0.0F, 0.0F, 0.0F};
    /// The whole scene's if the frame had that view, and else the camera's own. They are never
    /// another camera's, so that a camera's flow is the same whichever others are drawn with it.
    std::shared_ptr<const ShownInstances> instances;
};

/// What the cameras that have asked for flow showed last. Frames are replaced and dropped on their
/// way here, so only the renderer can know. A camera is kept for as long as it may be drawn again.
class MotionHistory {
public:
    /// Copies what will be remembered of a frame, and says whether there is any.
    bool stage(const Snapshot& frame, const Outputs& outputs);
    /// Once the device has that frame. It also forgets what has ended, and it cannot fail.
    void commit(const Snapshot& frame);

    /// The last frame but this one that the camera showed. Null if there has been a cut since.
    [[nodiscard]] const ShownFrame* before(const Snapshot& frame, const View& camera) const;

private:
    struct Track {
        /// With the second, a frame that is drawn twice has the same flow both times.
        ShownFrame latest;
        ShownFrame previous;
    };
    struct SceneTracks {
        std::weak_ptr<const void> lifetime;
        std::map<ObjectId, Track> by_camera;
    };

    /// Null if the camera has never asked for flow.
    [[nodiscard]] const Track* find(const Snapshot& frame, ObjectId camera) const;
    void forget_ended(const Snapshot& frame);

    std::map<SceneGeneration, SceneTracks> by_scene_;
    std::vector<std::pair<Track*, ShownFrame>> staged_;
};

} // namespace stillframe::vulkan
