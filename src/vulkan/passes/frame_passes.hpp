#pragma once

#include "vulkan/passes/lighting/shadow_pass.hpp"
#include "vulkan/passes/output_order.hpp"
#include "vulkan/passes/picture/finish_pass.hpp"
#include "vulkan/passes/scene/scene_pass.hpp"
#include "vulkan/passes/sensors/flow_pass.hpp"
#include "vulkan/passes/sensors/inspect_pass.hpp"

#include <list>

namespace stillframe::vulkan {

/// All the passes of one frame. Making it plans them.
class FramePasses {
public:
    /// `images` has each output's target, or null.
    FramePasses(FramePlan& plan, const Outputs& outputs, std::span<const ImageRef> images);

    void record(Recorder& recorder);

private:
    /// What one output asks for.
    struct Request {
        const Output* output;
        const View* view;
        std::uint32_t view_index;
        const TargetImage* target;
        std::span<TargetImage* const> sees;
        bool painted;   ///< It has a picture,
        bool inspected; ///< or something else to find.
    };
    /// The passes that make a picture.
    struct Painting {
        Painting(FramePlan& plan, const Request& request, Features shading,
                 const ViewQueries& queries, const SceneImages& drawn_into, Extent room);

        SceneImages images;
        ViewBackground background;
        ScenePass scene;
        CameraCanvas canvas;
        FinishPass finish;
    };
    struct Camera {
        std::uint32_t block = 0;
        PassTimer::Cameras timed; ///< Itself, if it is painted.
        std::optional<Findings> findings;
        std::optional<FlowPass> flow;
        std::optional<Painting> painting;
        std::optional<InspectPass> inspect;
    };
    /// Cameras in a row whose shadows fit one atlas, and of which none sees what another draws.
    struct Group {
        Group(FramePlan& plan, ShadowLayout layout, std::uint32_t atlas)
            : shadows(plan, std::move(layout), atlas), cameras(&plan.arena),
              refreshed(&plan.arena) {}

        ShadowPass shadows;
        PassTimer::Cameras timed; ///< Those that are painted.
        std::pmr::list<Camera> cameras;
        std::pmr::vector<const TargetImage*> refreshed; ///< What its cameras are the first to see.
    };
    struct OpenTarget {
        const TargetImage* image;
        bool needs_clearing;
    };

    void note(const Request& request);
    /// Takes as many of the requests as it can, and gives the rest.
    std::span<const Request> plan_group(FramePlan& plan, std::span<const Request> requests);
    /// Chooses how much of the camera's work its opaque draws do.
    [[nodiscard]] SceneImages scene_images(FramePlan& plan, const Request& request,
                                           const Camera& camera) const;
    void plan_camera(FramePlan& plan, const Request& request, Group& group) const;
    static void record_camera(Recorder& recorder, Camera& camera);

    bool has_passes_;
    /// Groups that a camera's image parts have atlases of their own, so that each keeps its maps.
    std::uint32_t atlas_ = 0;
    Extent painted_room_;
    Extent inspected_room_;
    std::pmr::vector<OpenTarget> targets_;
    std::pmr::vector<const TargetImage*> seen_;
    std::pmr::list<Group> groups_;
};

} // namespace stillframe::vulkan
