#pragma once

#include "vulkan/frame/recorder.hpp"

#include <bit>
#include <utility>

namespace stillframe::vulkan {

/// The images that hold the instance, depth, normal and flow under each of a camera's pixels. They
/// have one sample, which is all that an image of integers may have.
class Findings {
public:
    /// As in `inspection_formats`.
    enum Kind : std::uint8_t { Instance, Depth, Normal, Flow };

    /// The features of a pipeline that finds those channels.
    [[nodiscard]] static Features features_for(const Channels& read);

    /// `room` is the size of the images.
    Findings(FramePlan& plan, Extent room, bool has_flow);

    [[nodiscard]] const DeviceImage& operator[](Kind kind) const { return *images_[kind]; }

    /// Of all but the flow, which has been drawn into before the others start.
    void transition(vk::CommandBuffer commands, const Use& from, const Use& to) const;
    /// One that keeps what it holds, or starts with nothing found. The flow is always kept.
    [[nodiscard]] Attachment attachment(Kind kind, bool is_cleared, bool stored = true) const;

private:
    std::array<const DeviceImage*, inspection_formats.size()> images_{};
};

/// Those of an output's channels that the pass which draws its picture can find too.
[[nodiscard]] inline Features findings_in_scene(const FramePlan& plan, const Output& output) {
    const Features found = Findings::features_for(output.read);
    const bool fits = std::cmp_less(std::popcount(found), plan.limits.color_attachments);
    return fits && !plan.resources.pipelines.multisampled() ? found : 0;
}

} // namespace stillframe::vulkan
