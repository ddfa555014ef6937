#include "vulkan/bindings.hpp"

#include <vulkan/vulkan_format_traits.hpp>

namespace stillframe::vulkan {
namespace {

using Descriptor = vk::DescriptorType;

struct Slot {
    Descriptor type;
    vk::ShaderStageFlags stages;
};

constexpr auto in_vertex = vk::ShaderStageFlagBits::eVertex;
constexpr auto in_fragment = vk::ShaderStageFlagBits::eFragment;
constexpr auto in_compute = vk::ShaderStageFlagBits::eCompute;
constexpr Slot block_slot{Descriptor::eUniformBufferDynamic, in_vertex | in_fragment};
constexpr Slot table_slot{Descriptor::eUniformTexelBuffer, in_vertex | in_fragment};
constexpr Slot image_slot{Descriptor::eCombinedImageSampler, in_fragment};
constexpr Slot storage_slot{Descriptor::eStorageBuffer, in_vertex | in_compute};

/// Each table is bound in both of the ways in which a shader may read it.
constexpr std::array view_slots{block_slot,
                                table_slot,
                                table_slot,
                                table_slot,
                                image_slot,
                                Slot{storage_slot.type, in_vertex},
                                Slot{storage_slot.type, in_fragment},
                                Slot{storage_slot.type, in_vertex | in_fragment}};
constexpr std::array material_slots{block_slot, image_slot, image_slot,
                                    image_slot, image_slot, image_slot};
constexpr std::array pass_slots{storage_slot, image_slot, Slot{storage_slot.type, in_compute}};

std::span<const Slot> slots_of(SetKind kind) {
    const std::array<std::span<const Slot>, 3> all{view_slots, material_slots, pass_slots};
    return all[static_cast<std::size_t>(kind)];
}

vk::raii::DescriptorSetLayout make_set_layout(const Device& device, SetKind kind) {
    std::vector<vk::DescriptorSetLayoutBinding> bindings;
    for (const Slot& slot : slots_of(kind)) {
        bindings.push_back({count_of(bindings), slot.type, 1, slot.stages});
    }
    return device.handle().createDescriptorSetLayout(
        {.bindingCount = count_of(bindings), .pBindings = bindings.data()});
}

constexpr std::uint32_t sets_per_pool = 128;

/// Enough for that many sets of whichever kind needs most.
vk::raii::DescriptorPool make_descriptor_pool(const Device& device) {
    constexpr std::array<vk::DescriptorPoolSize, 4> sizes{{{block_slot.type, sets_per_pool},
                                                           {table_slot.type, 3 * sets_per_pool},
                                                           {image_slot.type, 5 * sets_per_pool},
                                                           {storage_slot.type, 3 * sets_per_pool}}};
    return device.allocating().createDescriptorPool(
        {.maxSets = sets_per_pool, .poolSizeCount = count_of(sizes), .pPoolSizes = sizes.data()});
}

} // namespace

Bindings::Bindings(const Device& device)
    : sets_{make_set_layout(device, SetKind::View), make_set_layout(device, SetKind::Material),
            make_set_layout(device, SetKind::Pass)} {
    const std::array sets{*sets_[0], *sets_[1], *sets_[2]};
    const vk::PushConstantRange constants{.stageFlags = push_stages, .size = sizeof(PushConstants)};
    layout_ = device.handle().createPipelineLayout({.setLayoutCount = count_of(sets),
                                                    .pSetLayouts = sets.data(),
                                                    .pushConstantRangeCount = 1,
                                                    .pPushConstantRanges = &constants});
}

vk::DescriptorSet DescriptorSets::view(const vk::DescriptorBufferInfo& block,
                                       const std::array<vk::DescriptorBufferInfo, 3>& tables,
                                       const vk::DescriptorImageInfo& shadows) {
    constexpr std::array formats{vk::Format::eR32G32B32A32Sfloat, vk::Format::eR32G32B32A32Sfloat,
                                 vk::Format::eR32Uint};
    std::array<vk::BufferView, 3> views;
    for (std::size_t i = 0; i < views.size(); ++i) {
        const std::size_t most = device_.limits().texel_elements * vk::blockSize(formats[i]);
        views[i] = *texel_views_.emplace_back(device_.allocating().createBufferView(
            {.buffer = tables[i].buffer,
             .format = formats[i],
             .offset = tables[i].offset,
             .range = std::min<std::size_t>(tables[i].range, most)}));
    }
    std::array<vk::WriteDescriptorSet, view_slots.size()> writes{{{.pBufferInfo = &block},
                                                                  {.pTexelBufferView = &views[0]},
                                                                  {.pTexelBufferView = &views[1]},
                                                                  {.pTexelBufferView = &views[2]},
                                                                  {.pImageInfo = &shadows},
                                                                  {.pBufferInfo = &tables[0]},
                                                                  {.pBufferInfo = &tables[1]},
                                                                  {.pBufferInfo = &tables[2]}}};
    return write(SetKind::View, writes);
}

vk::DescriptorSet DescriptorSets::material(const vk::DescriptorBufferInfo& block,
                                           const MaterialImages& images) {
    std::array<vk::WriteDescriptorSet, material_slots.size()> writes{{{.pBufferInfo = &block}}};
    for (std::size_t slot = 0; slot < images.size(); ++slot) {
        writes[1 + slot].pImageInfo = &images[slot];
    }
    return write(SetKind::Material, writes);
}

vk::DescriptorSet DescriptorSets::pass(const vk::DescriptorBufferInfo& storage,
                                       const vk::DescriptorImageInfo& input,
                                       const vk::DescriptorBufferInfo& results) {
    std::array<vk::WriteDescriptorSet, pass_slots.size()> writes{
        {{.pBufferInfo = &storage}, {.pImageInfo = &input}, {.pBufferInfo = &results}}};
    return write(SetKind::Pass, writes);
}

void DescriptorSets::reset() {
    // Pools that the last frame did not reach were for a spike that has passed.
    while (pools_.size() * sets_per_pool >= used_ + 2 * sets_per_pool) {
        pools_.pop_back();
    }
    for (const vk::raii::DescriptorPool& pool : pools_) {
        pool.reset();
    }
    texel_views_.clear();
    used_ = 0;
}

vk::DescriptorSet DescriptorSets::write(SetKind kind, std::span<vk::WriteDescriptorSet> writes) {
    if (used_ == pools_.size() * sets_per_pool) {
        pools_.push_back(make_descriptor_pool(device_));
    }
    const vk::Device device = *device_.handle();
    const vk::DescriptorSetLayout layout = bindings_.set_layout(kind);
    const vk::DescriptorSet set =
        device.allocateDescriptorSets({.descriptorPool = *pools_[used_++ / sets_per_pool],
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &layout})[0];
    for (std::uint32_t binding = 0; binding < writes.size(); ++binding) {
        writes[binding].dstSet = set;
        writes[binding].dstBinding = binding;
        writes[binding].descriptorCount = 1;
        writes[binding].descriptorType = slots_of(kind)[binding].type;
    }
    device.updateDescriptorSets(count_of(writes), writes.data(), 0, nullptr);
    return set;
}

} // namespace stillframe::vulkan
