#include "vulkan/recorder.hpp"

#include "vulkan/vertex_input.hpp"

#include <algorithm>

namespace stillframe::vulkan {
namespace {

vk::RenderingAttachmentInfo attachment_info(const Attachment& attachment, const Use& use) {
    return {.imageView = attachment.view,
            .imageLayout = use.layout,
            .loadOp = attachment.clear ? vk::AttachmentLoadOp::eClear : vk::AttachmentLoadOp::eLoad,
            .storeOp = vk::AttachmentStoreOp::eStore,
            .clearValue = attachment.clear.value_or(empty_value)};
}

} // namespace

// A storage binding that is not read is given the blocks, which the device never writes.
Recorder::Recorder(FramePlan& plan, const UploadedTables& tables)
    : plan_(plan), tables_(tables), commands_(plan.submission.commands),
      sets_(plan.submission.sets) {
    tables_.blocks.range = sizeof(ViewBlock);
    idle_pass_set_ = sets_.pass(tables_.blocks, plan.white(), tables_.blocks);
    commands_.bindVertexBuffers(instance_binding, tables.instances.buffer, tables.instances.offset);
}

void Recorder::use_shadows(const DeviceImage& atlas) {
    view_set_ = sets_.view(tables_.blocks, {tables_.palettes, tables_.vectors, tables_.words},
                           {plan_.resources.samplers.shadow(), atlas.view(), use::sampled.layout});
}

void Recorder::bind_view(std::uint32_t block) {
    view_block_ = block;
    bound_.reset();
}

void Recorder::bind_input(const DeviceImage& image) {
    const vk::DescriptorImageInfo input{plan_.resources.samplers.unfiltered(), image.view(),
                                        use::sampled.layout};
    pass_set_ = sets_.pass(tables_.blocks, input, tables_.blocks);
    bound_.reset();
}

void Recorder::bind(const DrawState& state) {
    const auto changes = [&](auto member) { return !bound_ || (*bound_).*member != state.*member; };
    if (changes(&DrawState::pipeline)) {
        commands_.bindPipeline(vk::PipelineBindPoint::eGraphics, state.pipeline);
    }
    if (!bound_) {
        bind_set(SetKind::View, view_set_, view_block_);
        bind_set(SetKind::Pass, pass_set_);
    }
    if (changes(&DrawState::geometry) && state.geometry) {
        commands_.bindVertexBuffers(vertex_binding, state.geometry, vk::DeviceSize{0});
        commands_.bindIndexBuffer(state.geometry, 0, vk::IndexType::eUint32);
    }
    if (changes(&DrawState::extras) && state.extras != nullptr) {
        bind_extras(*state.extras);
    }
    if (changes(&DrawState::material) && state.material != no_index) {
        bind_material(state.material);
    }
    if (changes(&DrawState::cull) || changes(&DrawState::clockwise)) {
        commands_.setCullMode(state.cull);
        commands_.setFrontFace(state.clockwise ? vk::FrontFace::eClockwise
                                               : vk::FrontFace::eCounterClockwise);
    }
    if (changes(&DrawState::tests_depth) || changes(&DrawState::writes_depth)) {
        commands_.setDepthTestEnable(state.tests_depth ? VK_TRUE : VK_FALSE);
        commands_.setDepthWriteEnable(state.writes_depth ? VK_TRUE : VK_FALSE);
    }
    bound_ = state;
}

void Recorder::push(const Bindings::PushConstants& constants) const {
    commands_.pushConstants(plan_.resources.bindings.layout(), Bindings::push_stages, 0,
                            sizeof constants, &constants);
}

void Recorder::begin_pass(const vk::Rect2D& area, std::initializer_list<Attachment> colors,
                          const Attachment& depth) {
    std::array<vk::RenderingAttachmentInfo, inspection_formats.size()> color_infos;
    std::ranges::transform(colors, color_infos.begin(), [](const Attachment& color) {
        return attachment_info(color, use::color_attachment);
    });
    const vk::RenderingAttachmentInfo depth_info = attachment_info(depth, use::depth_attachment);
    commands_.beginRendering({.renderArea = area,
                              .layerCount = 1,
                              .colorAttachmentCount = count_of(colors),
                              .pColorAttachments = color_infos.data(),
                              .pDepthAttachment = depth.view ? &depth_info : nullptr});
    set_viewport(area, area);
    pass_set_ = idle_pass_set_;
    bound_.reset();
}

void Recorder::set_viewport(const vk::Rect2D& viewport, const vk::Rect2D& scissor) const {
    commands_.setViewport(0, vk::Viewport{.x = static_cast<float>(viewport.offset.x),
                                          .y = static_cast<float>(viewport.offset.y),
                                          .width = static_cast<float>(viewport.extent.width),
                                          .height = static_cast<float>(viewport.extent.height),
                                          .maxDepth = 1.0F});
    commands_.setScissor(0, scissor);
}

void Recorder::draw_indirect(Slice<Command> run) {
    commands_.drawIndexedIndirect(tables_.commands.buffer,
                                  tables_.commands.offset + run.first * sizeof(Command), run.count,
                                  sizeof(Command));
    draws_ += run.count;
    ++draw_calls_;
}

void Recorder::dispatch(vk::Pipeline pipeline, const vk::DescriptorBufferInfo& results,
                        std::uint32_t groups) {
    commands_.bindPipeline(vk::PipelineBindPoint::eCompute, pipeline);
    commands_.bindDescriptorSets(vk::PipelineBindPoint::eCompute, plan_.resources.bindings.layout(),
                                 static_cast<std::uint32_t>(SetKind::Pass),
                                 sets_.pass(tables_.commands, plan_.white(), results), {});
    commands_.dispatch(groups, 1, 1);
}

void Recorder::bind_set(SetKind kind, vk::DescriptorSet set,
                        vk::ArrayProxy<const std::uint32_t> offsets) const {
    commands_.bindDescriptorSets(vk::PipelineBindPoint::eGraphics,
                                 plan_.resources.bindings.layout(),
                                 static_cast<std::uint32_t>(kind), set, offsets);
}

void Recorder::bind_material(std::uint32_t index) {
    const PlannedMaterial& material = plan_.material(index);
    decltype(material_sets_)::key_type key;
    std::ranges::transform(material.images, key.begin(), [](const vk::DescriptorImageInfo& image) {
        return std::pair<VkImageView, VkSampler>(image.imageView, image.sampler);
    });
    vk::DescriptorSet& set = material_sets_[key];
    if (!set) {
        set = sets_.material({tables_.blocks.buffer, tables_.blocks.offset, sizeof(PbrBlock)},
                             material.images);
    }
    bind_set(SetKind::Material, set, material.block);
}

void Recorder::bind_extras(const DeviceMesh& mesh) {
    vk::DescriptorSet& set = extras_sets_[&mesh];
    if (!set) {
        set = sets_.pass(mesh.extras(), plan_.white(), tables_.blocks);
    }
    bind_set(SetKind::Pass, set);
}

} // namespace stillframe::vulkan
