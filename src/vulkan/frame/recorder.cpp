#include "vulkan/frame/recorder.hpp"

#include "vulkan/pipelines/vertex_input.hpp"

#include <algorithm>

namespace stillframe::vulkan {
namespace {

vk::RenderingAttachmentInfo attachment_info(const Attachment& attachment, const Use& use,
                                            const Probes& probes) {
    using Load = vk::AttachmentLoadOp;
    if (probes.on_attachment && attachment.view) {
        probes.on_attachment(use.layout == use::depth_attachment.layout, attachment.stored);
    }
    return {.imageView = attachment.view,
            .imageLayout = use.layout,
            .loadOp = attachment.clear    ? Load::eClear
                      : attachment.loaded ? Load::eLoad
                                          : Load::eDontCare,
            .storeOp = attachment.stored ? vk::AttachmentStoreOp::eStore
                                         : vk::AttachmentStoreOp::eDontCare,
            .clearValue = attachment.clear.value_or(empty_value)};
}

} // namespace

// A storage binding that is not read is given the vectors, which the device never writes.
Recorder::Recorder(FramePlan& plan, const UploadedTables& tables)
    : plan_(plan), tables_(tables), commands_(plan.submission.commands),
      layout_(plan.resources.bindings.layout()), sets_(plan.submission.sets),
      idle_pass_set_(sets_.get(SetKind::Pass, std::array{tables.vectors, plan.white()})) {}

void Recorder::use_shadows(const DeviceImage& atlas) {
    shadow_atlas_ = atlas.sampled_by(plan_.resources.samplers.shadow());
    use_backdrop(plan_.white());
}

void Recorder::drop_backdrop() {
    if (has_backdrop_) {
        use_backdrop(plan_.white());
    }
}

void Recorder::use_backdrop(const Descriptor& backdrop) {
    has_backdrop_ = backdrop != plan_.white();
    view_set_ = sets_.get(SetKind::View, std::array{tables_.view_block, tables_.palettes,
                                                    tables_.vectors, tables_.words, shadow_atlas_,
                                                    tables_.palettes, tables_.vectors,
                                                    tables_.words, plan_.reflections(), backdrop});
    bound_.reset();
}

void Recorder::bind_view(std::uint32_t block) {
    view_block_ = block;
    bound_.reset();
}

void Recorder::bind_inputs(std::span<const Descriptor> inputs) {
    std::array<Descriptor, most_binding_slots> contents{tables_.vectors};
    std::ranges::copy(inputs, contents.begin() + 1);
    pass_set_ = sets_.get(SetKind::Pass, std::span(contents).first(1 + inputs.size()));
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
    }
    if ((changes(&DrawState::geometry) || changes(&DrawState::is_filtered)) && state.geometry) {
        commands_.bindIndexBuffer(state.is_filtered ? plan_.draws.index_buffer : state.geometry, 0,
                                  vk::IndexType::eUint32);
    }
    if (changes(&DrawState::draws_markers)) {
        bind_instances(state.draws_markers);
    }
    if (changes(&DrawState::extras) && state.extras) {
        bind_set(SetKind::Pass, state.extras);
    }
    if (changes(&DrawState::material) && state.material.set) {
        bind_set(SetKind::Material, state.material.set, state.material.block);
        if (!bound_ || !bound_->material.set ||
            bound_->material.filled_slots != state.material.filled_slots) {
            push(state.material.filled_slots);
        }
    }
    if (changes(&DrawState::cull)) {
        commands_.setCullMode(state.cull);
    }
    if (changes(&DrawState::clockwise)) {
        commands_.setFrontFace(state.clockwise ? vk::FrontFace::eClockwise
                                               : vk::FrontFace::eCounterClockwise);
    }
    if (changes(&DrawState::tests_depth)) {
        commands_.setDepthTestEnable(state.tests_depth ? VK_TRUE : VK_FALSE);
    }
    if (changes(&DrawState::writes_depth)) {
        commands_.setDepthWriteEnable(state.writes_depth ? VK_TRUE : VK_FALSE);
    }
    bound_ = state;
}

void Recorder::open(const TargetImage& target) {
    open_targets_.push_back(&target);
    target.open(commands_);
}

void Recorder::close_targets() {
    for (const TargetImage* target : open_targets_) {
        target->close(commands_);
    }
    open_targets_.clear();
}

void Recorder::refresh(const TargetImage& image) const {
    image.refresh_copy(commands_, std::ranges::count(open_targets_, &image) > 0);
}

void Recorder::begin_pass(const vk::Rect2D& area, std::initializer_list<Attachment> colors,
                          const Attachment& depth, std::span<const Attachment> more_colors) {
    const Probes& probes = plan_.resources.device->probes();
    std::array<vk::RenderingAttachmentInfo, 1 + inspection_formats.size()> color_infos;
    const auto info_of = [&](const Attachment& color) {
        return attachment_info(color, use::color_attachment, probes);
    };
    std::ranges::transform(
        more_colors, std::ranges::transform(colors, color_infos.begin(), info_of).out, info_of);
    const vk::RenderingAttachmentInfo depth_info =
        attachment_info(depth, use::depth_attachment, probes);
    commands_.beginRendering({.renderArea = area,
                              .layerCount = 1,
                              .colorAttachmentCount = count_of(colors) + count_of(more_colors),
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

void Recorder::draw(Slice<Batch> batches) {
    using Command = DrawTable::Command;
    const DrawTable& table = plan_.draws;
    const Allocation& gated = plan_.resources.gated_commands.memory();
    for (const Batch& batch : std::span(table.batches).subspan(batches.first, batches.count)) {
        bind(batch.state);
        draws_ += batch.count;
        ++draw_calls_;
        if (batch.gated) {
            commands_.drawIndexedIndirect(gated.buffer(),
                                          gated.offset() + batch.first * sizeof(Command),
                                          batch.count, sizeof(Command));
        } else if (batch.uploaded != no_index) {
            const Descriptor& sent = table.uploaded_commands;
            commands_.drawIndexedIndirect(sent.buffer,
                                          sent.offset + batch.uploaded * sizeof(Command),
                                          batch.count, sizeof(Command));
        } else {
            for (const Command& each :
                 std::span(table.commands).subspan(batch.first, batch.count)) {
                commands_.drawIndexed(each.indexCount, each.instanceCount, each.firstIndex,
                                      each.vertexOffset, each.firstInstance);
            }
            draw_calls_ += batch.count - 1;
        }
    }
}

void Recorder::dispatch(vk::Pipeline pipeline, const std::array<Descriptor, 3>& buffers,
                        const Bindings::ComputeConstants& constants, std::uint32_t invocations) {
    const vk::PipelineLayout layout = plan_.resources.bindings.compute_layout();
    commands_.bindPipeline(vk::PipelineBindPoint::eCompute, pipeline);
    commands_.bindDescriptorSets(
        vk::PipelineBindPoint::eCompute, layout, 0,
        sets_.get(SetKind::Compute, std::array{tables_.words, buffers[0], buffers[1], buffers[2]}),
        {});
    commands_.pushConstants(layout, vk::ShaderStageFlagBits::eCompute, 0, sizeof constants,
                            &constants);
    commands_.dispatch((invocations + compute_group_size - 1) / compute_group_size, 1, 1);
}

void Recorder::gate(vk::Pipeline pipeline, Slice<GatedDraw> draws, std::uint32_t first_query) {
    dispatch(pipeline,
             {plan_.draws.uploaded_gated, queries().samples(),
              plan_.resources.gated_commands.window(0, plan_.limits.storage_range)},
             {draws.first, draws.count, first_query}, draws.count);
}

void Recorder::bind_set(SetKind kind, vk::DescriptorSet set,
                        vk::ArrayProxy<const std::uint32_t> offsets) const {
    commands_.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, layout_,
                                 static_cast<std::uint32_t>(kind), set, offsets);
}

void Recorder::bind_instances(bool markers) const {
    const Descriptor records = markers ? tables_.markers : plan_.resources.stream.window(0, 0);
    commands_.bindVertexBuffers(instance_binding, records.buffer, vk::DeviceSize{records.offset});
}

} // namespace stillframe::vulkan
