#pragma once

#include "vulkan/passes/finish_pass.hpp"
#include "vulkan/passes/inspect_pass.hpp"
#include "vulkan/passes/scene_pass.hpp"
#include "vulkan/passes/shadow_pass.hpp"

#include <list>

namespace stillframe::vulkan {

/// All the passes of one frame. Making it plans them.
class FramePasses {
public:
    /// `images` has each output's target, or null.
    FramePasses(FramePlan& plan, const Outputs& outputs, std::span<const ImageRef> images);

    void record(Recorder& recorder) const;

private:
    /// What one output asks for.
    struct Request {
        const Output* output;
        const View* view;
        std::uint32_t view_index;
        const TargetImage* target;
        bool painted;   ///< It has a picture,
        bool inspected; ///< or something else to find.
    };
    struct Camera {
        std::uint32_t block = 0;
        PassTimer::Cameras timed; ///< Itself, if it is painted.
        std::optional<ScenePass> scene;
        std::optional<FinishPass> into_target;
        std::optional<FinishPass> into_readback;
        std::optional<InspectPass> inspect;
    };
    /// Cameras in a row whose shadows fit one atlas.
    struct Group {
        ShadowPass shadows;
        PassTimer::Cameras timed; ///< Those that are painted.
        Slice<Camera> cameras;
    };
    struct OpenTarget {
        const TargetImage* image;
        bool needs_clearing;
    };

    void note(const Request& request);
    /// Takes as many of the requests as it can, and gives the rest.
    std::span<const Request> plan_group(FramePlan& plan, std::span<const Request> requests);
    Camera plan_camera(FramePlan& plan, const Request& request, const ShadowPass& shadows) const;
    static void record_camera(Recorder& recorder, const Camera& camera);

    Extent painted_room_;
    Extent inspected_room_;
    std::pmr::vector<OpenTarget> targets_;
    std::pmr::vector<Camera> cameras_;
    std::pmr::list<Group> groups_;
};

} // namespace stillframe::vulkan
