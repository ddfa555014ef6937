#pragma once

#include "vulkan/device/descriptor.hpp"
#include "vulkan/device/limits.hpp"

#include <array>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <thread>
#include <vector>

namespace stillframe::vulkan {

class Allocator;
class Device;
struct MemoryBlock;

/// Owns a range of a block. Its offset suits any binding.
class Allocation {
public:
    Allocation() = default;
    Allocation(Allocation&& other) noexcept { swap(other); }
    Allocation& operator=(Allocation other) noexcept {
        swap(other);
        return *this;
    }
    ~Allocation();

    [[nodiscard]] vk::DeviceMemory memory() const;
    [[nodiscard]] vk::Buffer buffer() const;
    [[nodiscard]] std::size_t offset() const { return offset_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] Descriptor range(std::size_t offset, std::size_t size) const;

    // For uploads and read-backs.

    [[nodiscard]] std::span<std::byte> bytes() const;
    template <class T>
    [[nodiscard]] std::span<T> as(std::size_t offset, std::size_t count) const {
        return {reinterpret_cast<T*>(bytes().data() + offset), count};
    }
    /// Makes the host's writes available to the next submission.
    void flush(std::size_t offset, std::size_t size) const;
    /// Makes a finished submission's writes visible to the host.
    void invalidate() const;

private:
    friend class Allocator;
    Allocation(MemoryBlock& block, std::size_t offset, std::size_t size)
        : block_(&block), offset_(offset), size_(size) {}
    void swap(Allocation& other) noexcept;

    MemoryBlock* block_ = nullptr;
    std::size_t offset_ = 0;
    std::size_t size_ = 0;
};

enum class Shortage : std::uint8_t {
    Mild,   ///< The best heap has no room for another block.
    Severe, ///< No heap has room for the bytes themselves.
};

/// Frees what is only cached.
class Reclaimer {
public:
    /// False if it had nothing more to give for such a shortage.
    virtual bool reclaim(Shortage shortage, std::size_t bytes) = 0;

protected:
    ~Reclaimer() = default;
};

/// Shares out a few large blocks, since a driver may allow only 4,096. When the best heap is full
/// it reclaims what is stale, then tries smaller blocks, then slower heaps, and then reclaims all
/// that it can, before it fails. Safe on any thread.
class Allocator {
public:
    struct Totals {
        std::size_t bytes = 0;
        std::size_t blocks = 0;
        std::size_t displaced = 0; ///< The bytes that are not in the best heap for their use.
        std::uint64_t ever_allocated = 0; ///< In blocks.
    };

    /// While it lives, this thread's allocations may call on the reclaimer. There is one at a time.
    class Reclaiming {
    public:
        Reclaiming(Allocator& allocator, Reclaimer& reclaimer);
        Reclaiming(const Reclaiming&) = delete;
        ~Reclaiming();

    private:
        Allocator& allocator_;
    };

    explicit Allocator(const Device& device);
    ~Allocator();

    [[nodiscard]] Allocation allocate(MemoryUse use, std::size_t size);
    [[nodiscard]] Allocation allocate_image(vk::Image image);
    /// What it asks of the driver at a time for that use, where there is room.
    [[nodiscard]] std::size_t usual_block_size(MemoryUse use) const;
    [[nodiscard]] Totals totals() const;
    /// Once a frame. Frees the blocks that have been kept empty for long.
    void age_spares();

private:
    friend class Allocation;

    struct Heap {
        std::size_t used = 0;
        /// The least that the driver has refused since memory was last freed or a frame began.
        std::size_t refused = std::numeric_limits<std::size_t>::max();
    };

    struct Request : vk::MemoryRequirements {
        vk::Image dedicated_to; ///< If the driver wants it to have a block to itself.
    };

    Allocation take(MemoryUse use, Request needs);
    std::optional<Allocation> try_take(MemoryUse use, const Request& needs, Shortage shortage);
    bool reclaim(Shortage shortage, std::size_t bytes);
    void give_back(MemoryBlock& block, std::size_t offset, std::size_t size);

    // With the mutex held.
    MemoryBlock* try_add_block(MemoryUse use, std::size_t size, const MemoryKind& kind,
                               bool displaced, vk::Image dedicated_to);
    template <class Predicate>
    bool free_blocks(const Predicate& goes);

    const Device& device_;
    /// For each use, the kinds that can serve it, the best first.
    std::array<std::vector<MemoryKind>, 5> kinds_;
    mutable std::mutex mutex_;
    std::vector<Heap> heaps_;
    std::vector<std::unique_ptr<MemoryBlock>> blocks_;
    std::uint64_t ever_allocated_ = 0;
    Reclaimer* reclaimer_ = nullptr;
    std::thread::id reclaiming_thread_;
};

} // namespace stillframe::vulkan
