#include "viewer/ui_painter.hpp"

#include "vulkan/device/errors.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>

namespace stillframe::app {
namespace {

constexpr vk::ImageSubresourceRange whole_atlas{vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1};

/// Memory for an image or a buffer, bound to it.
template <class Resource>
vk::raii::DeviceMemory bind_memory(const WindowDevice& gpu, const Resource& resource,
                                   vk::MemoryPropertyFlags wanted) {
    const vk::MemoryRequirements needs = resource.getMemoryRequirements();
    const vk::PhysicalDeviceMemoryProperties has = gpu.physical.getMemoryProperties();
    for (std::uint32_t type = 0; type < has.memoryTypeCount; ++type) {
        if ((needs.memoryTypeBits >> type & 1) != 0 &&
            (has.memoryTypes[type].propertyFlags & wanted) == wanted) {
            vk::raii::DeviceMemory memory =
                gpu.device.allocateMemory({.allocationSize = needs.size, .memoryTypeIndex = type});
            resource.bindMemory(*memory, 0);
            return memory;
        }
    }
    vulkan::raise(fail(ErrorCode::NoDevice, "the device has no memory that suits the UI"));
}

MappedBuffer map_buffer(const WindowDevice& gpu, std::size_t size, vk::BufferUsageFlags usage) {
    using Property = vk::MemoryPropertyFlagBits;
    MappedBuffer made{.buffer = gpu.device.createBuffer({.size = size, .usage = usage})};
    made.memory = bind_memory(gpu, made.buffer, Property::eHostVisible | Property::eHostCoherent);
    made.bytes = {static_cast<std::byte*>(made.memory.mapMemory(0, size)), size};
    return made;
}

void record_atlas_copy(const vk::raii::CommandBuffer& commands, vk::Buffer from, vk::Image to,
                       vk::Extent3D extent) {
    const vk::ImageMemoryBarrier2 before{.dstStageMask = vulkan::Stage::eCopy,
                                         .dstAccessMask = vulkan::Access::eTransferWrite,
                                         .newLayout = vk::ImageLayout::eTransferDstOptimal,
                                         .image = to,
                                         .subresourceRange = whole_atlas};
    const vk::ImageMemoryBarrier2 after{.srcStageMask = before.dstStageMask,
                                        .srcAccessMask = before.dstAccessMask,
                                        .dstStageMask = vulkan::Stage::eFragmentShader,
                                        .dstAccessMask = vulkan::Access::eShaderRead,
                                        .oldLayout = before.newLayout,
                                        .newLayout = vk::ImageLayout::eShaderReadOnlyOptimal,
                                        .image = to,
                                        .subresourceRange = whole_atlas};
    commands.pipelineBarrier2({.imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &before});
    commands.copyBufferToImage(
        from, to, before.newLayout,
        vk::BufferImageCopy{.imageSubresource = {whole_atlas.aspectMask, 0, 0, 1},
                            .imageExtent = extent});
    commands.pipelineBarrier2({.imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &after});
}

vk::raii::Pipeline make_ui_pipeline(const vk::raii::Device& device, vk::PipelineLayout layout,
                                    vk::RenderPass pass) {
    const auto module_of = [&](const std::vector<std::uint32_t>& words) {
        return device.createShaderModule(
            {.codeSize = std::span(words).size_bytes(), .pCode = words.data()});
    };
    const vk::raii::ShaderModule vertex = module_of({
#include "ui.vert.inc"
    });
    const vk::raii::ShaderModule fragment = module_of({
#include "ui.frag.inc"
    });
    const std::array<vk::PipelineShaderStageCreateInfo, 2> stages{
        {{.stage = vk::ShaderStageFlagBits::eVertex, .module = *vertex, .pName = "main"},
         {.stage = vk::ShaderStageFlagBits::eFragment, .module = *fragment, .pName = "main"}}};

    const vk::VertexInputBindingDescription binding{.stride = sizeof(UiFrame::Vertex)};
    const std::array<vk::VertexInputAttributeDescription, 3> attributes{
        {{0, 0, vk::Format::eR32G32Sfloat, offsetof(UiFrame::Vertex, pixel)},
         {1, 0, vk::Format::eR32G32Sfloat, offsetof(UiFrame::Vertex, uv)},
         {2, 0, vk::Format::eR8G8B8A8Unorm, offsetof(UiFrame::Vertex, color)}}};
    const vk::PipelineVertexInputStateCreateInfo input{
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &binding,
        .vertexAttributeDescriptionCount = vulkan::count_of(attributes),
        .pVertexAttributeDescriptions = attributes.data()};
    const vk::PipelineInputAssemblyStateCreateInfo assembly{
        .topology = vk::PrimitiveTopology::eTriangleList};
    const vk::PipelineViewportStateCreateInfo viewport{.viewportCount = 1, .scissorCount = 1};
    const vk::PipelineRasterizationStateCreateInfo raster{.lineWidth = 1};
    const vk::PipelineMultisampleStateCreateInfo samples;
    const vk::PipelineColorBlendAttachmentState over{
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = vk::BlendFactor::eSrcAlpha,
        .dstColorBlendFactor = vk::BlendFactor::eOneMinusSrcAlpha,
        .srcAlphaBlendFactor = vk::BlendFactor::eOne,
        .dstAlphaBlendFactor = vk::BlendFactor::eOneMinusSrcAlpha,
        .colorWriteMask = ~vk::ColorComponentFlags{}};
    const vk::PipelineColorBlendStateCreateInfo blend{.attachmentCount = 1, .pAttachments = &over};
    const std::array states{vk::DynamicState::eViewport, vk::DynamicState::eScissor};
    const vk::PipelineDynamicStateCreateInfo dynamic{.dynamicStateCount = vulkan::count_of(states),
                                                     .pDynamicStates = states.data()};
    return device.createGraphicsPipeline(nullptr, {.stageCount = vulkan::count_of(stages),
                                                   .pStages = stages.data(),
                                                   .pVertexInputState = &input,
                                                   .pInputAssemblyState = &assembly,
                                                   .pViewportState = &viewport,
                                                   .pRasterizationState = &raster,
                                                   .pMultisampleState = &samples,
                                                   .pColorBlendState = &blend,
                                                   .pDynamicState = &dynamic,
                                                   .layout = layout,
                                                   .renderPass = pass});
}

vk::Rect2D scissor_of(const UiFrame::Batch& batch, glm::vec2 window) {
    const glm::vec2 corner = glm::clamp(batch.clip_min, glm::vec2(0), window);
    const glm::ivec2 from(corner);
    const glm::uvec2 size(glm::ivec2(glm::clamp(batch.clip_max, corner, window)) - from);
    return {{from.x, from.y}, {size.x, size.y}};
}

} // namespace

UiPainter::UiPainter(const WindowDevice& gpu, vk::RenderPass pass, vk::CommandPool pool)
    : gpu_(gpu) {
    upload_atlas(pool);
    describe_atlas();
    const vk::PushConstantRange window{vk::ShaderStageFlagBits::eVertex, 0, sizeof(glm::vec2)};
    layout_ = gpu.device.createPipelineLayout({.setLayoutCount = 1,
                                               .pSetLayouts = &*set_layout_,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &window});
    pipeline_ = make_ui_pipeline(gpu.device, *layout_, pass);
}

void UiPainter::upload_atlas(vk::CommandPool pool) {
    unsigned char* coverage = nullptr;
    glm::ivec2 sides{0};
    ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&coverage, &sides.x, &sides.y);
    const glm::uvec2 size(sides);
    const vk::Extent3D extent{size.x, size.y, 1};
    const auto texels = std::as_bytes(std::span(coverage, std::size_t{size.x} * size.y));
    const MappedBuffer staging =
        map_buffer(gpu_, texels.size(), vk::BufferUsageFlagBits::eTransferSrc);
    std::ranges::copy(texels, staging.bytes.data());

    atlas_ = gpu_.device.createImage(
        {.imageType = vk::ImageType::e2D,
         .format = vk::Format::eR8Unorm,
         .extent = extent,
         .mipLevels = 1,
         .arrayLayers = 1,
         .usage = vk::ImageUsageFlagBits::eSampled | vk::ImageUsageFlagBits::eTransferDst});
    atlas_memory_ = bind_memory(gpu_, atlas_, vk::MemoryPropertyFlagBits::eDeviceLocal);

    const vk::raii::CommandBuffer commands = std::move(
        gpu_.device.allocateCommandBuffers({.commandPool = pool, .commandBufferCount = 1}).front());
    commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    record_atlas_copy(commands, *staging.buffer, *atlas_, extent);
    commands.end();
    gpu_.drawing_queue.submit(
        vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*commands});
    gpu_.drawing_queue.waitIdle();
}

void UiPainter::describe_atlas() {
    const vk::raii::Device& device = gpu_.device;
    atlas_view_ = device.createImageView({.image = *atlas_,
                                          .viewType = vk::ImageViewType::e2D,
                                          .format = vk::Format::eR8Unorm,
                                          .subresourceRange = whole_atlas});
    sampler_ =
        device.createSampler({.magFilter = vk::Filter::eLinear, .minFilter = vk::Filter::eLinear});

    constexpr auto type = vk::DescriptorType::eCombinedImageSampler;
    const vk::DescriptorSetLayoutBinding binding{.descriptorType = type,
                                                 .descriptorCount = 1,
                                                 .stageFlags = vk::ShaderStageFlagBits::eFragment};
    set_layout_ = device.createDescriptorSetLayout({.bindingCount = 1, .pBindings = &binding});
    const vk::DescriptorPoolSize one{type, 1};
    descriptors_ =
        device.createDescriptorPool({.flags = vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet,
                                     .maxSets = 1,
                                     .poolSizeCount = 1,
                                     .pPoolSizes = &one});
    const vk::DescriptorSetAllocateInfo wanted{
        .descriptorPool = *descriptors_, .descriptorSetCount = 1, .pSetLayouts = &*set_layout_};
    set_ = std::move(device.allocateDescriptorSets(wanted).front());
    const vk::DescriptorImageInfo image{*sampler_, *atlas_view_,
                                        vk::ImageLayout::eShaderReadOnlyOptimal};
    device.updateDescriptorSets(
        vk::WriteDescriptorSet{
            .dstSet = *set_, .descriptorCount = 1, .descriptorType = type, .pImageInfo = &image},
        {});
}

void UiPainter::paint(const vk::raii::CommandBuffer& commands, const UiFrame& ui, Extent window,
                      MappedBuffer& geometry) const {
    if (ui.indices.empty()) {
        return;
    }
    const auto vertices = std::as_bytes(std::span(ui.vertices));
    const auto indices = std::as_bytes(std::span(ui.indices));
    if (const std::size_t size = vertices.size() + indices.size(); size > geometry.bytes.size()) {
        using Usage = vk::BufferUsageFlagBits;
        geometry =
            map_buffer(gpu_, std::bit_ceil(size), Usage::eVertexBuffer | Usage::eIndexBuffer);
    }
    std::ranges::copy(vertices, geometry.bytes.data());
    std::ranges::copy(indices, geometry.bytes.data() + vertices.size());

    const glm::vec2 size(window.width, window.height);
    commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipeline_);
    commands.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, *layout_, 0, *set_, {});
    commands.pushConstants<glm::vec2>(*layout_, vk::ShaderStageFlagBits::eVertex, 0, size);
    commands.bindVertexBuffers(0, *geometry.buffer, vk::DeviceSize{0});
    commands.bindIndexBuffer(*geometry.buffer, vertices.size(), vk::IndexType::eUint32);
    commands.setViewport(0, vk::Viewport{.width = size.x, .height = size.y, .maxDepth = 1});
    for (const UiFrame::Batch& batch : ui.batches) {
        commands.setScissor(0, scissor_of(batch, size));
        commands.drawIndexed(batch.count, 1, batch.first, 0, 0);
    }
}

} // namespace stillframe::app
