#pragma once

#include "extract/answers/camera_history.hpp"
#include "extract/plan/plan.hpp"

#include <vector>

namespace stillframe {

/// A request that has not ended.
struct OpenPick {
    Pick pick;
    SceneGeneration scene;
    std::uint64_t asked_for = 0; ///< The first frame that could carry it.

    std::uint32_t dropped_frames = 0;

    // Of the frame that carries it, since the camera will have moved on when the answer comes.
    Viewpoint viewpoint;
    Lens lens;
    Extent size;
};

/// Follows each pick from its request to its one ending.
class PickTracker {
public:
    [[nodiscard]] Result<PickId> request(const Components<Camera>& cameras, SceneGeneration scene,
                                         CameraId camera, glm::uvec2 pixel,
                                         std::uint64_t next_frame);

    [[nodiscard]] std::size_t waiting() const { return waiting_.size(); }
    /// Puts the waiting requests into the frame, and moves them to `carried` in the same order.
    /// If it throws, they go on waiting.
    void send(const FrameWork& work, const Plan& plan, std::vector<OpenPick>& carried);

    void answer(const OpenPick& open, const PickSample& sample, InstanceStorage& instances,
                CameraHistories& histories);
    void cancel(const OpenPick& open) { ended_.push_back(open); }
    /// Its frame was never drawn, so it goes with the next, unless that has happened too often.
    void send_again(OpenPick open);

    /// An answer is judged when the host takes it, as that is when it will be acted on.
    [[nodiscard]] std::vector<Pick> take_ended(const ObjectStore& objects, SceneGeneration scene);

private:
    // Both have room for every request that has not been taken, so that none is lost for want of
    // memory.
    std::vector<OpenPick> waiting_;
    std::vector<OpenPick> ended_;
    std::size_t untaken_ = 0;
};

} // namespace stillframe
