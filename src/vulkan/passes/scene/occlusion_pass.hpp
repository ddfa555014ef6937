#pragma once

#include "vulkan/frame/recorder.hpp"

namespace stillframe::vulkan {

/// Runs a camera's occlusion tests, and lets their results decide its deferred draws in the same
/// frame, with no trip to the host.
class OcclusionPass {
public:
    /// `deferred` are the draws that the tests may empty, and `writes` is what they are given.
    OcclusionPass(FramePlan& plan, const View& view, const ViewQueries& queries,
                  Slice<GatedDraw> deferred, Features writes);

    /// Those of the view's tests that are worth running in this frame, by index in the snapshot.
    [[nodiscard]] static std::pmr::vector<std::uint32_t> choose_tests(FramePlan& plan,
                                                                      const View& view);
    static void warm_up(FramePlan& plan, Features writes);

    [[nodiscard]] bool gates() const { return deferred_.count > 0; }

    /// Inside the scene's render pass, after its opaque draws.
    void test(Recorder& recorder) const;
    /// Outside it, and before the deferred draws if it `gates` them.
    void resolve(Recorder& recorder) const;

private:
    ViewQueries queries_;
    Slice<GatedDraw> deferred_;
    DrawState state_;
    Geometry box_;
    std::uint32_t first_proxy_ = 0;
    vk::Pipeline gate_;
};

} // namespace stillframe::vulkan
