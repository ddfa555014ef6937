#pragma once

#include "vulkan/device/errors.hpp"
#include "vulkan/device/queue.hpp"

#include <stillframe/upload/lease.hpp>

namespace stillframe::vulkan {

struct MappedPage final : UploadPage {
    explicit MappedPage(Allocation allocation) : memory(std::move(allocation)) {}
    [[nodiscard]] std::span<std::byte> bytes() override { return memory.bytes(); }

    Allocation memory;
};

/// What the upload ring needs of Vulkan.
class UploadPages final : public UploadBackend {
public:
    UploadPages(const Device& device, const Queue& queue) : device_(device), queue_(queue) {}

    [[nodiscard]] Result<std::unique_ptr<UploadPage>> allocate(std::size_t bytes) override {
        return attempt([&]() -> std::unique_ptr<UploadPage> {
            return std::make_unique<MappedPage>(device_.memory().allocate(MemoryUse::Frame, bytes));
        });
    }

    [[nodiscard]] Result<> wait(Fence fence) override {
        return attempt([&] { queue_.wait(fence.value); });
    }

private:
    const Device& device_;
    const Queue& queue_;
};

} // namespace stillframe::vulkan
