#include "vulkan/pipelines/bindings.hpp"

#include "vulkan/pipelines/shader_data.hpp"

namespace stillframe::vulkan {
namespace {

constexpr auto in_vertex = vk::ShaderStageFlagBits::eVertex;
constexpr auto in_fragment = vk::ShaderStageFlagBits::eFragment;
constexpr auto in_compute = vk::ShaderStageFlagBits::eCompute;

constexpr BindingSlot block_slot{vk::DescriptorType::eUniformBufferDynamic,
                                 in_vertex | in_fragment};
constexpr BindingSlot image_slot{vk::DescriptorType::eCombinedImageSampler,
                                 in_vertex | in_fragment};

constexpr BindingSlot storage_slot(vk::ShaderStageFlags stages) {
    return {vk::DescriptorType::eStorageBuffer, stages};
}

constexpr BindingSlot texel_slot(vk::Format format) {
    return {vk::DescriptorType::eUniformTexelBuffer, in_vertex | in_fragment, format};
}

/// Each table is bound in both of the ways in which a shader may read it.
constexpr std::array view_slots{block_slot,
                                texel_slot(vk::Format::eR32G32B32A32Sfloat),
                                texel_slot(vk::Format::eR32G32B32A32Sfloat),
                                texel_slot(vk::Format::eR32Uint),
                                image_slot,
                                storage_slot(in_vertex),
                                storage_slot(in_vertex | in_fragment),
                                storage_slot(in_vertex | in_fragment),
                                image_slot,
                                image_slot};
constexpr auto material_slots = [] {
    std::array<BindingSlot, 1 + feature::texture_slots> slots{block_slot};
    std::fill(slots.begin() + 1, slots.end(), image_slot);
    return slots;
}();
constexpr std::array pass_slots{storage_slot(in_vertex), image_slot, image_slot, image_slot,
                                image_slot};
constexpr std::array compute_slots{storage_slot(in_compute), storage_slot(in_compute),
                                   storage_slot(in_compute), storage_slot(in_compute)};
static_assert(material_slots.size() == most_binding_slots &&
              most_binding_slots == 1 + feature::texture_slots);

vk::raii::DescriptorSetLayout make_set_layout(const Device& device, SetKind kind) {
    std::vector<vk::DescriptorSetLayoutBinding> bindings;
    for (const BindingSlot& slot : slots_of(kind)) {
        bindings.push_back({count_of(bindings), slot.type, 1, slot.stages});
    }
    return device.handle().createDescriptorSetLayout(
        {.bindingCount = count_of(bindings), .pBindings = bindings.data()});
}

vk::raii::PipelineLayout make_layout(const Device& device,
                                     std::initializer_list<vk::DescriptorSetLayout> sets,
                                     const vk::PushConstantRange& constants) {
    return device.handle().createPipelineLayout({.setLayoutCount = count_of(sets),
                                                 .pSetLayouts = sets.begin(),
                                                 .pushConstantRangeCount = 1,
                                                 .pPushConstantRanges = &constants});
}

} // namespace

std::span<const BindingSlot> slots_of(SetKind kind) {
    const std::array<std::span<const BindingSlot>, 4> all{view_slots, material_slots, pass_slots,
                                                          compute_slots};
    return all[static_cast<std::size_t>(kind)];
}

Bindings::Bindings(const Device& device)
    : sets_{make_set_layout(device, SetKind::View), make_set_layout(device, SetKind::Material),
            make_set_layout(device, SetKind::Pass), make_set_layout(device, SetKind::Compute)},
      layout_(make_layout(device, {*sets_[0], *sets_[1], *sets_[2]},
                          {draw_stages, 0, draw_constant_bytes})),
      compute_layout_(make_layout(device, {*sets_[3]}, {in_compute, 0, sizeof(ComputeConstants)})) {
}

} // namespace stillframe::vulkan
