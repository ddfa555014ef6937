#pragma once

#include "vulkan/frame/draw_list.hpp"

namespace stillframe::vulkan {

/// Finds the instance, depth and normal under a camera's pixels, for read-backs and picks. It draws
/// the view again with one sample, which is all that an image of integers may have, and with the
/// picture's own vertex shader and alpha test, so the two agree.
class InspectPass {
public:
    /// The indices of that view's picks.
    [[nodiscard]] static std::vector<std::uint32_t> picks_of(const Snapshot& frame,
                                                             std::uint32_t view);

    /// `memory` is the view's read-back, if it has one. `room` is the size of the images.
    /// It tells `block` how to number what it finds.
    InspectPass(FramePlan& plan, std::uint32_t view, const Channels& read, const Allocation* memory,
                Extent room, ViewBlock& block);

    /// With the camera's view bound.
    void record(Recorder& recorder) const;

private:
    /// As in `inspection_formats`.
    enum Finding : std::uint8_t { FoundInstance, FoundDepth, FoundNormal };
    struct Copy {
        Finding finding;
        vk::Rect2D area;
        const Allocation* to;
        std::size_t offset;
    };

    /// Draws, and what is copied out of the images after them.
    struct Look {
        DrawList draws;
        std::vector<Copy> copies;

        [[nodiscard]] vk::Rect2D area_copied() const;
    };

    void add_picks(FramePlan& plan, std::uint32_t view, bool by_entry);
    void record(Recorder& recorder, const Look& look) const;

    vk::Rect2D viewport_;
    std::array<const DeviceImage*, inspection_formats.size()> findings_{};
    const DeviceImage* depth_;
    Look channels_;
    Look picks_; ///< They pass through what is not pickable.
};

} // namespace stillframe::vulkan
