#include "vulkan/device/memory.hpp"

#include "base/round_up.hpp"
#include "vulkan/device/device.hpp"
#include "vulkan/device/errors.hpp"
#include "vulkan/device/free_ranges.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace stillframe::vulkan {

struct MemoryBlock {
    Allocator& owner;
    MemoryUse use;
    std::size_t size;
    MemoryKind kind;
    FreeRanges free{size};
    std::uint64_t serial = fresh_serial();
    std::uint32_t frames_empty = 0;
    bool displaced = false;
    vk::Image dedicated_to;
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

constexpr std::uint32_t spare_patience = 60;
/// Enough for what frames in flight hand round, when it is too large to share a block.
constexpr std::ptrdiff_t most_spares = 4;
constexpr std::size_t least_dedicated = std::size_t{4} << 20;

bool is_mapped(MemoryUse use) {
    return use != MemoryUse::Geometry && use != MemoryUse::Images;
}

std::size_t block_size_in(std::size_t heap, MemoryUse use) {
    const std::size_t most = std::size_t{is_mapped(use) ? 16U : 64U} << 20;
    return std::clamp(std::bit_floor(heap / 8), granule, most);
}

vk::BufferUsageFlags buffer_usage(MemoryUse use) {
    using enum vk::BufferUsageFlagBits;
    switch (use) {
    case MemoryUse::Geometry:
        return eTransferDst | eVertexBuffer | eIndexBuffer | eIndirectBuffer | eUniformBuffer |
               eStorageBuffer;
    case MemoryUse::Staging:
        return eTransferSrc;
    case MemoryUse::Frame:
        return eTransferSrc | eVertexBuffer | eIndexBuffer | eIndirectBuffer | eUniformBuffer |
               eStorageBuffer | eUniformTexelBuffer;
    default:
        return eTransferDst | eStorageBuffer;
    }
}

std::vector<MemoryKind> kinds_for(const Device& device, MemoryUse use) {
    std::uint32_t allowed = ~0U;
    if (use != MemoryUse::Images) {
        // Buffers of one usage take the same types, whatever their size.
        allowed = device.handle()
                      .createBuffer({.size = granule, .usage = buffer_usage(use)})
                      .getMemoryRequirements()
                      .memoryTypeBits;
    }
    std::vector<MemoryKind> kinds = device.limits().memory_kinds;
    std::erase_if(kinds, [&](const MemoryKind& kind) {
        return (allowed >> kind.type & 1U) == 0 ||
               (is_mapped(use) && !(kind.flags & MemoryProperty::eHostVisible));
    });
    if (kinds.empty()) {
        raise(fail(ErrorCode::DeviceFailure,
                   "the device '{}' has no memory of a kind that is needed", device.name()));
    }
    if (use != MemoryUse::Staging) {
        const MemoryProperty liked =
            use == MemoryUse::Readback ? MemoryProperty::eHostCached : MemoryProperty::eDeviceLocal;
        std::ranges::sort(kinds, {}, [&](const MemoryKind& kind) {
            return std::tuple(!(kind.flags & liked), kind.type, kind.heap);
        });
    }
    return kinds;
}

/// Gives the block its memory, and its buffer and mapping if its use has them.
void allocate_block(const Device& device, MemoryBlock& block) {
    const Probes& probes = device.probes();
    if (probes.card && block.kind.heap == 0 && block.size > probes.card->largest_block) {
        throw vk::OutOfDeviceMemoryError("simulated");
    }
    std::size_t size = block.size;
    if (block.use != MemoryUse::Images) {
        block.buffer =
            device.handle().createBuffer({.size = size, .usage = buffer_usage(block.use)});
        size = block.buffer.getMemoryRequirements().size;
    }
    if (probes.on_block) {
        probes.on_block(block.use, block.kind.heap);
    }
    const vk::MemoryDedicatedAllocateInfo dedication{.image = block.dedicated_to};
    if (block.dedicated_to) {
        size = (*device.handle()).getImageMemoryRequirements(block.dedicated_to).size;
    }
    block.memory =
        device.handle().allocateMemory({.pNext = block.dedicated_to ? &dedication : nullptr,
                                        .allocationSize = size,
                                        .memoryTypeIndex = block.kind.type});
    if (block.use != MemoryUse::Images) {
        block.buffer.bindMemory(*block.memory, 0);
    }
    if (is_mapped(block.use)) {
        block.mapped = static_cast<std::byte*>(block.memory.mapMemory(0, VK_WHOLE_SIZE));
        block.coherent = block.kind.flags & MemoryProperty::eHostCoherent && !probes.strict;
        block.cache.resize(probes.strict ? block.size : 0);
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

Descriptor Allocation::range(std::size_t offset, std::size_t size) const {
    return {block_->serial, buffer(), offset_ + offset, size};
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

Allocator::Reclaiming::Reclaiming(Allocator& allocator, Reclaimer& reclaimer)
    : allocator_(allocator) {
    const std::lock_guard lock(allocator.mutex_);
    allocator.reclaimer_ = &reclaimer;
    allocator.reclaiming_thread_ = std::this_thread::get_id();
    for (Heap& heap : allocator.heaps_) {
        heap = {.used = heap.used};
    }
}

Allocator::Reclaiming::~Reclaiming() {
    const std::lock_guard lock(allocator_.mutex_);
    allocator_.reclaiming_thread_ = {};
}

Allocator::Allocator(const Device& device)
    : device_(device), heaps_(device.limits().heap_budgets.size()) {
    for (std::size_t use = 0; use < kinds_.size(); ++use) {
        kinds_[use] = kinds_for(device, static_cast<MemoryUse>(use));
    }
}

Allocator::~Allocator() = default;

Allocation Allocator::allocate(MemoryUse use, std::size_t size) {
    return take(use, {{.size = size, .alignment = granule, .memoryTypeBits = ~0U}});
}

Allocation Allocator::allocate_image(vk::Image image) {
    vk::MemoryDedicatedRequirements dedication;
    vk::MemoryRequirements2 needs{.pNext = &dedication};
    const vk::ImageMemoryRequirementsInfo2 asked{.image = image};
    (*device_.handle()).getImageMemoryRequirements2(&asked, &needs);
    // Some drivers compress an image only in a block of its own, and small ones gain nothing by it.
    const bool dedicated = dedication.requiresDedicatedAllocation != VK_FALSE ||
                           (dedication.prefersDedicatedAllocation != VK_FALSE &&
                            needs.memoryRequirements.size >= least_dedicated);
    return take(MemoryUse::Images, {needs.memoryRequirements, dedicated ? image : nullptr});
}

std::size_t Allocator::usual_block_size(MemoryUse use) const {
    const MemoryKind& best = kinds_[static_cast<std::size_t>(use)].front();
    return block_size_in(device_.limits().heap_budgets[best.heap], use);
}

Allocator::Totals Allocator::totals() const {
    const std::lock_guard lock(mutex_);
    Totals sum{.blocks = blocks_.size(), .ever_allocated = ever_allocated_};
    for (const auto& block : blocks_) {
        sum.bytes += block->size;
        sum.displaced += block->displaced ? block->size : 0;
    }
    return sum;
}

template <class Predicate>
bool Allocator::free_blocks(const Predicate& goes) {
    return 0 < std::erase_if(blocks_, [&](const std::unique_ptr<MemoryBlock>& block) {
               if (!goes(*block)) {
                   return false;
               }
               Heap& heap = heaps_[block->kind.heap];
               heap = {.used = heap.used - block->size};
               return true;
           });
}

void Allocator::age_spares() {
    const std::lock_guard lock(mutex_);
    for (const auto& block : blocks_) {
        block->frames_empty = block->free.all_free() ? block->frames_empty + 1 : 0;
    }
    free_blocks([](const MemoryBlock& block) { return block.frames_empty > spare_patience; });
}

Allocation Allocator::take(MemoryUse use, Request needs) {
    device_.probe(DeviceCall::Allocate);
    const Limits& limits = device_.limits();
    const std::size_t most = use == MemoryUse::Images ? limits.image_bytes : limits.buffer_bytes;
    needs.size = round_up(std::max<std::size_t>(needs.size, 1), granule);
    if (needs.size > most) {
        raise(fail(ErrorCode::LimitExceeded,
                   "{} bytes are needed in one piece, and the device allows {}: draw less, or at a "
                   "smaller size",
                   needs.size, most));
    }
    for (const Shortage shortage : {Shortage::Mild, Shortage::Severe}) {
        do {
            if (std::optional<Allocation> taken = try_take(use, needs, shortage)) {
                return *std::move(taken);
            }
        } while (reclaim(shortage, needs.size));
    }
    raise(
        fail(ErrorCode::OutOfMemory,
             "the Vulkan device ran out of memory: none of its heaps has room for {} bytes beside "
             "the {} in use: draw less, or at a smaller size",
             needs.size, totals().bytes));
}

/// It goes only as far as it must to rule that shortage out.
std::optional<Allocation> Allocator::try_take(MemoryUse use, const Request& needs,
                                              Shortage shortage) {
    const std::lock_guard lock(mutex_);
    std::optional<std::uint32_t> best_heap;
    for (const MemoryKind& kind : kinds_[static_cast<std::size_t>(use)]) {
        if ((needs.memoryTypeBits >> kind.type & 1U) == 0) {
            continue;
        }
        best_heap = best_heap.value_or(kind.heap);
        const std::size_t usual = block_size_in(device_.limits().heap_budgets[kind.heap], use);
        for (const auto& block : blocks_) {
            // A small thing must not keep a large one's spare block from being freed.
            if (block->use == use && block->kind.type == kind.type &&
                block->kind.heap == kind.heap && !needs.dedicated_to &&
                block->size <= std::max<std::size_t>(usual, 2 * needs.size)) {
                if (const auto offset = block->free.take(needs.size, needs.alignment)) {
                    block->frames_empty = 0;
                    return Allocation(*block, *offset, needs.size);
                }
            }
        }

        const auto is_spare = [&](const MemoryBlock& block) {
            return block.kind.heap == kind.heap && block.free.all_free();
        };
        // A large thing has a block to itself, since a few of them could leave much of one unused.
        const std::size_t most_shared = is_mapped(use) ? usual : usual / 4;
        std::size_t size = needs.size > most_shared || needs.dedicated_to ? needs.size : usual;
        const auto add = [&] {
            return try_add_block(use, size, kind, kind.heap != *best_heap, needs.dedicated_to);
        };
        MemoryBlock* added = add();
        if (added == nullptr && free_blocks(is_spare)) {
            added = add();
        }
        while (added == nullptr && shortage == Shortage::Severe && size > needs.size) {
            size = std::max<std::size_t>(needs.size, size / 2);
            added = add();
        }
        if (added != nullptr) {
            return Allocation(*added, *added->free.take(needs.size, needs.alignment), needs.size);
        }
        // The mappable part of video memory is small, and not worth evicting anything for.
        if (shortage == Shortage::Mild && use != MemoryUse::Frame) {
            break;
        }
    }
    return std::nullopt;
}

bool Allocator::reclaim(Shortage shortage, std::size_t bytes) {
    std::unique_lock lock(mutex_);
    Reclaimer* reclaimer = reclaiming_thread_ == std::this_thread::get_id() ? reclaimer_ : nullptr;
    lock.unlock();
    return reclaimer != nullptr && reclaimer->reclaim(shortage, bytes);
}

void Allocator::give_back(MemoryBlock& block, std::size_t offset, std::size_t size) {
    const std::lock_guard lock(mutex_);
    block.free.give_back(offset, size);
    if (!block.free.all_free()) {
        return;
    }
    // Spares save a trip to the driver on every frame that reads back, stages or replaces
    // something.
    const auto is_spare = [&](const auto& other) {
        return other->use == block.use && other->free.all_free();
    };
    if ((block.displaced && block.use != MemoryUse::Frame) || block.dedicated_to ||
        std::ranges::count_if(blocks_, is_spare) > most_spares) {
        free_blocks([going = &block](const MemoryBlock& other) { return &other == going; });
    }
}

MemoryBlock* Allocator::try_add_block(MemoryUse use, std::size_t size, const MemoryKind& kind,
                                      bool displaced, vk::Image dedicated_to) {
    Heap& heap = heaps_[kind.heap];
    // Some drivers never refuse, and page instead. What is displaced leaves room for the staging
    // that is to fill it.
    const std::size_t budget = device_.limits().heap_budgets[kind.heap];
    const std::size_t kept_free = displaced ? 3 * block_size_in(budget, MemoryUse::Staging) : 0;
    if (size >= heap.refused || size + kept_free > budget - heap.used) {
        return nullptr;
    }
    std::unique_ptr<MemoryBlock> block(new MemoryBlock{.owner = *this,
                                                       .use = use,
                                                       .size = size,
                                                       .kind = kind,
                                                       .displaced = displaced,
                                                       .dedicated_to = dedicated_to});
    const Result<> allocated = attempt([&] { allocate_block(device_, *block); });
    if (!allocated && allocated.error().code == ErrorCode::OutOfMemory) {
        heap.refused = size;
        return nullptr;
    }
    or_raise(allocated);
    blocks_.push_back(std::move(block));
    heap.used += size;
    ++ever_allocated_;
    return blocks_.back().get();
}

} // namespace stillframe::vulkan
