#pragma once

#include "vulkan/vk.hpp"

#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace stillframe::vulkan {

class Allocator;
class Device;
struct MemoryBlock;

/// Each has blocks of its own. All but those for images are covered by one buffer, so that a
/// "buffer" is only a range, and meshes that share a block can share a draw call.
enum class MemoryUse : std::uint8_t { Geometry, Images, Upload, Readback };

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

/// Shares out a few large blocks, since a driver may allow only 4,096. Safe on any thread.
class Allocator {
public:
    struct Totals {
        std::size_t bytes = 0;
        std::size_t blocks = 0;
    };

    explicit Allocator(const Device& device);
    ~Allocator();

    [[nodiscard]] Allocation allocate(MemoryUse use, std::size_t size);
    [[nodiscard]] Allocation allocate_image(const vk::MemoryRequirements& needs);
    [[nodiscard]] Totals totals() const;

private:
    friend class Allocation;

    Allocation take(MemoryUse use, const vk::MemoryRequirements& needs);
    void give_back(MemoryBlock& block, std::size_t offset, std::size_t size);
    std::unique_ptr<MemoryBlock> make_block(MemoryUse use, std::size_t size, std::uint32_t types);
    [[nodiscard]] std::uint32_t choose_type(MemoryUse use, std::uint32_t allowed) const;

    const Device& device_;
    vk::PhysicalDeviceMemoryProperties properties_;
    mutable std::mutex mutex_;
    std::vector<std::unique_ptr<MemoryBlock>> blocks_;
};

} // namespace stillframe::vulkan
