#pragma once

#include "vulkan/device/flat_map.hpp"

#include <stillframe/frame/snapshot.hpp>
#include <stillframe/vulkan/output.hpp>

#include <list>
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
    [[nodiscard]] std::size_t byte_size() const { return bytes_; }

private:
    /// Points the states at copies of their palettes and weights.
    void keep_poses();

    std::vector<InstanceState> states_;
    FlatMap<std::uint32_t> by_key_;
    std::map<const Matrix3x4*, std::vector<Matrix3x4>> palettes_; ///< Parts share them.
    std::vector<float> morph_weights_;
    std::size_t bytes_ = 0;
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
/// way here, so only the renderer can know.
class MotionHistory {
public:
    /// A renderer is not told when a scene or a camera ends. So past that many bytes, this forgets
    /// the cameras that have not been drawn for longest, but never those of the latest frame.
    explicit MotionHistory(std::size_t most_bytes = std::size_t{256} << 20)
        : most_bytes_(most_bytes) {}

    /// Copies what will be remembered of a frame, and says whether there is any.
    bool stage(const Snapshot& frame, const Outputs& outputs);
    /// Once the device has that frame. It cannot fail.
    void commit();

    /// The last frame but this one that the camera showed. Null if there has been a cut since.
    [[nodiscard]] const ShownFrame* before(const Snapshot& frame, const View& camera) const;

private:
    using Key = std::pair<SceneGeneration, std::uint64_t>;
    struct Track {
        Key key;
        /// With the second, a frame that is drawn twice has the same flow both times.
        ShownFrame latest;
        ShownFrame previous;
        std::size_t bytes = 0;
    };
    using Tracks = std::list<Track>;

    std::size_t most_bytes_;
    Tracks tracks_; ///< The most recently drawn is last.
    std::map<Key, Tracks::iterator> by_camera_;
    std::vector<std::pair<Tracks::iterator, ShownFrame>> staged_;
    std::size_t bytes_ = 0;
};

} // namespace stillframe::vulkan
