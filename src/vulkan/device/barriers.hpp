#pragma once

#include "vulkan/device/vk.hpp"

namespace stillframe::vulkan {

/// One side of a barrier: who touches something, how, and for an image in which layout.
struct Use {
    vk::PipelineStageFlags2 stages;
    vk::AccessFlags2 access;
    vk::ImageLayout layout = vk::ImageLayout::eUndefined;

    /// Either, in no layout.
    friend constexpr Use operator|(const Use& a, const Use& b) {
        return {a.stages | b.stages, a.access | b.access};
    }
};

namespace use {

inline constexpr Use color_attachment{Stage::eColorAttachmentOutput,
                                      Access::eColorAttachmentRead | Access::eColorAttachmentWrite,
                                      vk::ImageLayout::eColorAttachmentOptimal};
inline constexpr Use depth_attachment{Stage::eEarlyFragmentTests | Stage::eLateFragmentTests,
                                      Access::eDepthStencilAttachmentRead |
                                          Access::eDepthStencilAttachmentWrite,
                                      vk::ImageLayout::eDepthStencilAttachmentOptimal};
inline constexpr Use sampled{Stage::eVertexShader | Stage::eFragmentShader, Access::eShaderRead,
                             vk::ImageLayout::eShaderReadOnlyOptimal};
inline constexpr Use copy_source{Stage::eAllTransfer, Access::eTransferRead,
                                 vk::ImageLayout::eTransferSrcOptimal};
inline constexpr Use copy_destination{Stage::eAllTransfer, Access::eTransferWrite,
                                      vk::ImageLayout::eTransferDstOptimal};
/// All that a draw reads of buffers before it has fragments.
inline constexpr Use draw_input{Stage::eDrawIndirect | Stage::eVertexInput | Stage::eVertexShader,
                                Access::eIndirectCommandRead | Access::eIndexRead |
                                    Access::eVertexAttributeRead | Access::eShaderRead};
inline constexpr Use compute{Stage::eComputeShader, Access::eShaderRead | Access::eShaderWrite};
inline constexpr Use host{Stage::eHost, Access::eHostRead | Access::eHostWrite};

/// All that a frame does with device-local buffers.
inline constexpr Use any_buffer =
    draw_input | compute | copy_destination |
    Use{Stage::eFragmentShader, Access::eShaderRead | Access::eUniformRead};

/// A shared attachment whose contents are not wanted, whatever an earlier view did with it.
inline constexpr Use discarded =
    color_attachment | depth_attachment | sampled | copy_source | copy_destination;

/// Work that is not the renderer's.
[[nodiscard]] constexpr Use anything(vk::ImageLayout layout) {
    return {Stage::eAllCommands, Access::eMemoryRead | Access::eMemoryWrite, layout};
}

} // namespace use

/// Orders two uses of any memory, and changes no layout.
inline void barrier(vk::CommandBuffer commands, const Use& from, const Use& to) {
    const vk::MemoryBarrier2 memory{.srcStageMask = from.stages,
                                    .srcAccessMask = from.access,
                                    .dstStageMask = to.stages,
                                    .dstAccessMask = to.access};
    commands.pipelineBarrier2({.memoryBarrierCount = 1, .pMemoryBarriers = &memory});
}

inline void transition(vk::CommandBuffer commands, vk::Image image,
                       const vk::ImageSubresourceRange& range, const Use& from, const Use& to) {
    const vk::ImageMemoryBarrier2 change{.srcStageMask = from.stages,
                                         .srcAccessMask = from.access,
                                         .dstStageMask = to.stages,
                                         .dstAccessMask = to.access,
                                         .oldLayout = from.layout,
                                         .newLayout = to.layout,
                                         .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                         .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                         .image = image,
                                         .subresourceRange = range};
    commands.pipelineBarrier2({.imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &change});
}

} // namespace stillframe::vulkan
