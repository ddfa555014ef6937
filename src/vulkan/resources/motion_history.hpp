#pragma once

#include "base/scene_life.hpp"
#include "vulkan/resources/shown_instances.hpp"

#include <stillframe/frame/snapshot.hpp>
#include <stillframe/vulkan/output.hpp>

#include <map>
#include <memory>
#include <utility>
#include <vector>

namespace stillframe::vulkan {

/// One frame, as one camera showed it.
struct ShownFrame {
    FrameId id;
    double time = 0.0;
    View view;
    glm::quat sky_rotation{1.0F, 0.0F, 0.0F, 0.0F};
    std::shared_ptr<ShownInstances> instances; ///< The cameras of one frame share them.
};

/// What the cameras that have asked for flow showed last. Frames are replaced and dropped on their
/// way here, so only the renderer can know. A camera is kept for as long as it may be drawn again.
class MotionHistory {
public:
    /// Takes what will be remembered of a frame, and says whether there is any.
    bool stage(const Snapshot& frame, const Outputs& outputs);
    /// Once the device has that frame. It also forgets what has ended, and it cannot fail.
    void commit(const Snapshot& frame);

    /// The last frame but this one that the camera showed. Null if there has been a cut since.
    [[nodiscard]] const ShownFrame* before(const Snapshot& frame, const View& camera) const;

private:
    /// While it lives, its scene's frames hold the whole scene.
    struct Track {
        explicit Track(std::weak_ptr<SceneLife> followed);
        Track(const Track&) = delete;
        Track& operator=(const Track&) = delete;
        ~Track();

        std::weak_ptr<SceneLife> scene;
        /// With the second, a frame that is drawn twice has the same flow both times.
        ShownFrame latest;
        ShownFrame previous;
        FrameId exists_in; ///< The last frame that was seen to have the camera.
    };
    struct SceneTracks {
        std::weak_ptr<SceneLife> lifetime;
        std::map<ObjectId, Track> by_camera;
    };

    /// Null if the camera has never asked for flow.
    [[nodiscard]] const Track* find(const Snapshot& frame, ObjectId camera) const;
    void forget_ended(const Snapshot& frame);

    std::map<SceneGeneration, SceneTracks> by_scene_;
    std::vector<std::pair<Track*, ShownFrame>> staged_;
};

} // namespace stillframe::vulkan
