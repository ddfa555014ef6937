#include "vulkan/memory.hpp"

#include "base/round_up.hpp"
#include "vulkan/device.hpp"
#include "vulkan/errors.hpp"
#include "vulkan/free_ranges.hpp"

#include <algorithm>
#include <cstring>

namespace stillframe::vulkan {

struct MemoryBlock {
    Allocator& owner;
    MemoryUse use;
    std::size_t size;
    FreeRanges free{size};
    std::uint32_t type = 0;
    vk::raii::DeviceMemory memory{nullptr};
    vk::raii::Buffer buffer{nullptr};
    std::byte* mapped = nullptr;
    bool coherent = false;
    /// On a strict device, stands between the host and `mapped` as a cache would.
    std::vector<std::byte> cache;
};

namespace {

using MemoryProperty = vk::MemoryPropertyFlagBits;

/// No alignment of a binding or a flush may be greater, by the specification.
constexpr std::size_t granule = 256;

bool is_mapped(MemoryUse use) {
    return use == MemoryUse::Upload || use == MemoryUse::Readback;
}

std::size_t usual_block_size(MemoryUse use) {
    return std::size_t{is_mapped(use) ? 16U : 64U} << 20;
}

vk::BufferUsageFlags buffer_usage(MemoryUse use) {
    using enum vk::BufferUsageFlagBits;
    switch (use) {
    case MemoryUse::Geometry:
        return eTransferDst | eVertexBuffer | eIndexBuffer | eStorageBuffer;
    case MemoryUse::Upload:
        return eTransferSrc | eVertexBuffer | eIndirectBuffer | eUniformBuffer | eStorageBuffer |
               eUniformTexelBuffer;
    default:
        return eTransferDst | eStorageBuffer;
    }
}

} // namespace

Allocation::~Allocation() {
    if (block_ != nullptr) {
        block_->owner.give_back(*block_, offset_, size_);
    }
}

void Allocation::swap(Allocation& other) noexcept {
    std::swap(block_, other.block_);
    std::swap(offset_, other.offset_);
    std::swap(size_, other.size_);
}

vk::DeviceMemory Allocation::memory() const {
    return *block_->memory;
}

vk::Buffer Allocation::buffer() const {
    return *block_->buffer;
}

std::span<std::byte> Allocation::bytes() const {
    return {(block_->cache.empty() ? block_->mapped : block_->cache.data()) + offset_, size_};
}

void Allocation::flush(std::size_t offset, std::size_t size) const {
    if (block_->coherent || size == 0) {
        return;
    }
    const Device& device = block_->owner.device_;
    const std::size_t atom = device.limits().atom;
    const std::size_t begin = (offset_ + offset) / atom * atom;
    const std::size_t length = round_up(offset_ + offset + size, atom) - begin;
    if (!block_->cache.empty()) {
        std::memcpy(block_->mapped + begin, block_->cache.data() + begin, length);
    }
    device.handle().flushMappedMemoryRanges(
        vk::MappedMemoryRange{.memory = memory(), .offset = begin, .size = length});
}

void Allocation::invalidate() const {
    if (block_ == nullptr || block_->coherent) {
        return;
    }
    block_->owner.device_.handle().invalidateMappedMemoryRanges(
        vk::MappedMemoryRange{.memory = memory(), .offset = offset_, .size = size_});
    if (!block_->cache.empty()) {
        std::memcpy(block_->cache.data() + offset_, block_->mapped + offset_, size_);
    }
}

Allocator::Allocator(const Device& device)
    : device_(device), properties_(device.physical().getMemoryProperties()) {}

Allocator::~Allocator() = default;

Allocation Allocator::allocate(MemoryUse use, std::size_t size) {
    return take(use, {.size = size, .alignment = granule, .memoryTypeBits = ~0U});
}

Allocation Allocator::allocate_image(const vk::MemoryRequirements& needs) {
    return take(MemoryUse::Images, needs);
}

Allocator::Totals Allocator::totals() const {
    const std::lock_guard lock(mutex_);
    Totals sum{.blocks = blocks_.size()};
    for (const auto& block : blocks_) {
        sum.bytes += block->size;
    }
    return sum;
}

Allocation Allocator::take(MemoryUse use, const vk::MemoryRequirements& needs) {
    device_.probe(DeviceCall::Allocate);
    const std::size_t size = round_up(std::max<std::size_t>(needs.size, 1), granule);
    const std::lock_guard lock(mutex_);
    for (const auto& block : blocks_) {
        if (block->use == use && (needs.memoryTypeBits >> block->type & 1U) != 0) {
            if (const auto offset = block->free.take(size, needs.alignment)) {
                return {*block, *offset, size};
            }
        }
    }
    MemoryBlock& block = *blocks_.emplace_back(
        make_block(use, std::max(size, usual_block_size(use)), needs.memoryTypeBits));
    return {block, *block.free.take(size, needs.alignment), size};
}

void Allocator::give_back(MemoryBlock& block, std::size_t offset, std::size_t size) {
    const std::lock_guard lock(mutex_);
    block.free.give_back(offset, size);
    if (!block.free.all_free()) {
        return;
    }
    // One spare of each kind saves a trip to the driver on every frame that reads back or stages.
    const auto is_spare = [&](const auto& other) {
        return other.get() != &block && other->use == block.use && other->free.all_free();
    };
    if (block.size > usual_block_size(block.use) || std::ranges::any_of(blocks_, is_spare)) {
        blocks_.erase(std::ranges::find(blocks_, &block, &std::unique_ptr<MemoryBlock>::get));
    }
}

std::unique_ptr<MemoryBlock> Allocator::make_block(MemoryUse use, std::size_t size,
                                                   std::uint32_t types) {
    std::unique_ptr<MemoryBlock> block(new MemoryBlock{.owner = *this, .use = use, .size = size});
    vk::MemoryRequirements needs{.size = size, .memoryTypeBits = types};
    if (use != MemoryUse::Images) {
        block->buffer = device_.handle().createBuffer({.size = size, .usage = buffer_usage(use)});
        needs = block->buffer.getMemoryRequirements();
    }
    block->type = choose_type(use, needs.memoryTypeBits);
    block->memory = device_.handle().allocateMemory(
        {.allocationSize = needs.size, .memoryTypeIndex = block->type});
    if (use != MemoryUse::Images) {
        block->buffer.bindMemory(*block->memory, 0);
    }
    if (is_mapped(use)) {
        const auto flags = properties_.memoryTypes[block->type].propertyFlags;
        block->mapped = static_cast<std::byte*>(block->memory.mapMemory(0, VK_WHOLE_SIZE));
        block->coherent = flags & MemoryProperty::eHostCoherent && !device_.strict();
        block->cache.resize(device_.strict() ? size : 0);
    }
    return block;
}

std::uint32_t Allocator::choose_type(MemoryUse use, std::uint32_t allowed) const {
    const vk::MemoryPropertyFlags needed =
        is_mapped(use) ? MemoryProperty::eHostVisible : vk::MemoryPropertyFlags{};
    vk::MemoryPropertyFlags liked = MemoryProperty::eDeviceLocal;
    if (is_mapped(use)) {
        liked = use == MemoryUse::Readback ? MemoryProperty::eHostCached : needed;
    }
    // Drivers list the plainest type that has some properties before any that has more.
    for (const vk::MemoryPropertyFlags wanted : {needed | liked, needed}) {
        for (std::uint32_t type = 0; type < properties_.memoryTypeCount; ++type) {
            if ((allowed >> type & 1U) != 0 &&
                (properties_.memoryTypes[type].propertyFlags & wanted) == wanted) {
                return type;
            }
        }
    }
    raise(fail(ErrorCode::DeviceFailure, "the device '{}' has no memory of a kind that is needed",
               device_.name()));
}

} // namespace stillframe::vulkan
