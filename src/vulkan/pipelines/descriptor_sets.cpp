#include "vulkan/pipelines/descriptor_sets.hpp"

#include "vulkan/device/barriers.hpp"

#include <vulkan/vulkan_format_traits.hpp>

#include <algorithm>
#include <bit>

namespace stillframe::vulkan {
namespace {

constexpr std::uint32_t sets_per_pool = 128;

/// Enough for that many sets of whichever kind needs most.
vk::raii::DescriptorPool make_descriptor_pool(const Device& device) {
    using enum vk::DescriptorType;
    constexpr std::array<vk::DescriptorPoolSize, 4> sizes{
        {{eUniformBufferDynamic, sets_per_pool},
         {eUniformTexelBuffer, 3 * sets_per_pool},
         {eCombinedImageSampler, (most_binding_slots - 1) * sets_per_pool},
         {eStorageBuffer, 4 * sets_per_pool}}};
    return device.allocating().createDescriptorPool(
        {.maxSets = sets_per_pool, .poolSizeCount = count_of(sizes), .pPoolSizes = sizes.data()});
}

/// It is odd, so never zero. Sets that differ only in their samplers share one.
std::uint64_t hash_of(std::span<const Descriptor> contents) {
    std::uint64_t hash = 0;
    for (const Descriptor& each : contents) {
        hash = (std::rotl(hash, 23) ^ each.serial ^ each.offset << 20 ^ each.size << 36) *
               0xD6E8'FEB8'6659'FD93U;
    }
    return hash | 1;
}

} // namespace

vk::DescriptorSet DescriptorSets::get(SetKind kind, std::span<const Descriptor> contents) {
    ++asked_;
    std::uint64_t hash = hash_of(contents);
    for (; const Kept* kept = by_hash_.find(hash); hash += 2) {
        if (kept->kind == kind &&
            std::ranges::equal(contents, std::span(&contents_[kept->first], kept->count))) {
            return kept->set;
        }
    }
    const Kept made{write(kind, contents), kind, contents_.size(), contents.size()};
    contents_.insert(contents_.end(), contents.begin(), contents.end());
    return by_hash_.insert(hash, made).set;
}

void DescriptorSets::trim() {
    const std::size_t most = 2 * std::exchange(asked_, 0) + sets_per_pool;
    if (written_ <= most) {
        return;
    }
    // Pools past those that it will fill again were for a spike.
    while (pools_.size() * sets_per_pool > 2 * most) {
        pools_.pop_back();
    }
    for (const vk::raii::DescriptorPool& pool : pools_) {
        pool.reset();
    }
    texel_views_.clear();
    by_hash_.clear();
    contents_.clear();
    written_ = 0;
}

vk::DescriptorSet DescriptorSets::write(SetKind kind, std::span<const Descriptor> contents) {
    if (written_ == pools_.size() * sets_per_pool) {
        pools_.push_back(make_descriptor_pool(device_));
    }
    const vk::Device device = *device_.handle();
    const vk::DescriptorSetLayout layout = bindings_.set_layout(kind);
    const vk::DescriptorSetAllocateInfo wanted{.descriptorPool =
                                                   *pools_[written_++ / sets_per_pool],
                                               .descriptorSetCount = 1,
                                               .pSetLayouts = &layout};
    vk::DescriptorSet set;
    check(device.allocateDescriptorSets(&wanted, &set), "vkAllocateDescriptorSets");

    std::array<vk::DescriptorBufferInfo, most_binding_slots> buffers;
    std::array<vk::DescriptorImageInfo, most_binding_slots> images;
    std::array<vk::BufferView, most_binding_slots> texels;
    std::array<vk::WriteDescriptorSet, most_binding_slots> writes;
    const std::span<const BindingSlot> slots = slots_of(kind);
    for (std::uint32_t i = 0; i < slots.size(); ++i) {
        const BindingSlot& slot = slots[i];
        const Descriptor& given = contents[std::min<std::size_t>(i, contents.size() - 1)];
        buffers[i] = vk::DescriptorBufferInfo{given.buffer, given.offset, given.size};
        images[i] = vk::DescriptorImageInfo{given.sampler, given.image, use::sampled.layout};
        if (slot.type == vk::DescriptorType::eUniformTexelBuffer) {
            texels[i] = texel_view(given, slot.texel_format);
        }
        writes[i] =
            vk::WriteDescriptorSet{.dstSet = set,
                                   .dstBinding = i,
                                   .descriptorCount = 1,
                                   .descriptorType = slot.type,
                                   .pImageInfo = given.image ? &images[i] : nullptr,
                                   .pBufferInfo = given.image || texels[i] ? nullptr : &buffers[i],
                                   .pTexelBufferView = texels[i] ? &texels[i] : nullptr};
    }
    device.updateDescriptorSets(count_of(slots), writes.data(), 0, nullptr);
    ++write_count_;
    return set;
}

vk::BufferView DescriptorSets::texel_view(const Descriptor& table, vk::Format format) {
    // Where that cuts a table short, the shaders do not read it as texels.
    const std::size_t most = device_.limits().texel_elements * vk::blockSize(format);
    return *texel_views_.emplace_back(
        device_.allocating().createBufferView({.buffer = table.buffer,
                                               .format = format,
                                               .offset = table.offset,
                                               .range = std::min(table.size, most)}));
}

} // namespace stillframe::vulkan
