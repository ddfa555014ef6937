#include "vulkan/passes/sensors/findings.hpp"

#include <bit>

namespace stillframe::vulkan {

Features Findings::features_for(const Channels& read) {
    return (needs_objects(read) ? feature::findings[Instance] : 0) |
           (read.depth ? feature::findings[Depth] : 0) |
           (read.normals ? feature::findings[Normal] : 0) |
           (read.flow ? feature::findings[Flow] : 0);
}

Findings::Findings(FramePlan& plan, Extent room, bool has_flow) {
    for (std::size_t i = 0; i < images_.size() - (has_flow ? 0 : 1); ++i) {
        images_[i] = &plan.attachment({room, inspection_formats[i], copied_attachment});
    }
}

void Findings::transition(vk::CommandBuffer commands, const Use& from, const Use& to) const {
    for (const DeviceImage* image : std::span(images_).first(Flow)) {
        image->transition(commands, from, to);
    }
}

Attachment Findings::attachment(Kind kind, bool is_cleared, bool stored) const {
    constexpr std::array nothing{
        no_index, std::bit_cast<std::uint32_t>(std::numeric_limits<float>::infinity()), 0U, 0U};
    vk::ClearValue clear{};
    clear.color.uint32 = std::array{nothing[kind], 0U, 0U, 0U};
    return {images_[kind]->view(), is_cleared && kind != Flow ? std::optional(clear) : std::nullopt,
            stored};
}

} // namespace stillframe::vulkan
