#pragma once

#include "viewer/ui_frame.hpp"
#include "viewer/window_device.hpp"

namespace stillframe::app {

/// A buffer that the host writes and the device reads. The default one holds nothing.
struct MappedBuffer {
    vk::raii::DeviceMemory memory{nullptr};
    vk::raii::Buffer buffer{nullptr};
    std::span<std::byte> bytes;
};

/// The pipeline that draws a `UiFrame`, and the font atlas on the device. Dear ImGui's own Vulkan
/// back end changes its interface from one release to the next, and its draw data does not. This
/// fails by throwing, and the device must be idle when it is destroyed.
class UiPainter {
public:
    /// Uploads the atlas of Dear ImGui's context, whose fonts must be chosen, and waits for that.
    UiPainter(const WindowDevice& gpu, vk::RenderPass pass, vk::CommandPool pool);

    /// Records inside the pass. The triangles go into `geometry`, which grows if it must, and which
    /// the device must have finished with.
    void paint(const vk::raii::CommandBuffer& commands, const UiFrame& ui, Extent window,
               MappedBuffer& geometry) const;

private:
    void upload_atlas(vk::CommandPool pool);
    void describe_atlas();

    const WindowDevice& gpu_;
    vk::raii::DeviceMemory atlas_memory_{nullptr};
    vk::raii::Image atlas_{nullptr};
    vk::raii::ImageView atlas_view_{nullptr};
    vk::raii::Sampler sampler_{nullptr};
    vk::raii::DescriptorSetLayout set_layout_{nullptr};
    vk::raii::DescriptorPool descriptors_{nullptr};
    vk::raii::DescriptorSet set_{nullptr};
    vk::raii::PipelineLayout layout_{nullptr};
    vk::raii::Pipeline pipeline_{nullptr};
};

} // namespace stillframe::app
