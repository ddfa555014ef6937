#pragma once

#include "canvas.hpp"

/// The host's own pass: a green ring over whatever is on the canvas.
class Reticle {
public:
    Reticle(const Gpu& gpu, const Canvas& canvas)
        : layout_(gpu.device, vk::PipelineLayoutCreateInfo{}), pipeline_(make_pipeline(gpu.device)),
          commands_(
              gpu.record([&](vk::CommandBuffer commands) { record(commands, *canvas.view); })) {}

    [[nodiscard]] const vk::raii::CommandBuffer& commands() const { return commands_; }

private:
    static constexpr vk::Rect2D area{.extent = {Canvas::side, Canvas::side}};

    /// There is no barrier here: Stillframe orders its frame against the rest of the queue.
    void record(vk::CommandBuffer commands, vk::ImageView target) const {
        const vk::RenderingAttachmentInfo color{.imageView = target,
                                                .imageLayout =
                                                    vk::ImageLayout::eColorAttachmentOptimal,
                                                .loadOp = vk::AttachmentLoadOp::eLoad};
        commands.beginRendering(
            vk::RenderingInfo{.renderArea = area, .layerCount = 1}.setColorAttachments(color));
        commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipeline_);
        commands.draw(3, 1, 0, 0);
        commands.endRendering();
    }

    [[nodiscard]] vk::raii::Pipeline make_pipeline(const vk::raii::Device& device) const {
        const std::vector<std::uint32_t> vertex_code{
#include "reticle.vert.inc"
        };
        const std::vector<std::uint32_t> fragment_code{
#include "reticle.frag.inc"
        };
        const auto vertex =
            device.createShaderModule(vk::ShaderModuleCreateInfo{}.setCode(vertex_code));
        const auto fragment =
            device.createShaderModule(vk::ShaderModuleCreateInfo{}.setCode(fragment_code));
        const std::array<vk::PipelineShaderStageCreateInfo, 2> stages{
            {{.stage = vk::ShaderStageFlagBits::eVertex, .module = *vertex, .pName = "main"},
             {.stage = vk::ShaderStageFlagBits::eFragment, .module = *fragment, .pName = "main"}}};

        const vk::Viewport viewport{.width = Canvas::side, .height = Canvas::side, .maxDepth = 1};
        const vk::PipelineColorBlendAttachmentState replace{.colorWriteMask =
                                                                ~vk::ColorComponentFlags{}};
        const vk::PipelineVertexInputStateCreateInfo input;
        const vk::PipelineInputAssemblyStateCreateInfo assembly{
            .topology = vk::PrimitiveTopology::eTriangleList};
        const vk::PipelineRasterizationStateCreateInfo raster{.lineWidth = 1};
        const vk::PipelineMultisampleStateCreateInfo samples;
        const auto view =
            vk::PipelineViewportStateCreateInfo{}.setViewports(viewport).setScissors(area);
        const auto blend = vk::PipelineColorBlendStateCreateInfo{}.setAttachments(replace);
        const auto formats =
            vk::PipelineRenderingCreateInfo{}.setColorAttachmentFormats(Canvas::format);
        return {device, nullptr,
                vk::GraphicsPipelineCreateInfo{.pNext = &formats,
                                               .pVertexInputState = &input,
                                               .pInputAssemblyState = &assembly,
                                               .pViewportState = &view,
                                               .pRasterizationState = &raster,
                                               .pMultisampleState = &samples,
                                               .pColorBlendState = &blend,
                                               .layout = *layout_}
                    .setStages(stages)};
    }

    vk::raii::PipelineLayout layout_;
    vk::raii::Pipeline pipeline_;
    vk::raii::CommandBuffer commands_;
};
