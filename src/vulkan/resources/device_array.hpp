#pragma once

#include "vulkan/device/device.hpp"

#include <vector>

namespace stillframe::vulkan {

/// Device-local memory that frame after frame uses, and whose size follows what they need.
class DeviceArray {
public:
    explicit DeviceArray(const Device& device) : device_(device) {}

    /// Before the submission of that fence first uses it. If it is smaller than `least`, or has
    /// long been far larger than `wanted`, it is replaced by one of that size, and this gives true.
    bool fit(std::size_t least, std::size_t wanted, std::uint64_t fence);
    /// Its memory goes once that fence has completed.
    void retire(std::uint64_t fence);
    /// Gives whether there was any.
    bool release_retired(std::uint64_t completed);

    [[nodiscard]] const Allocation& memory() const { return memory_; }
    /// At most that many bytes from that offset on.
    [[nodiscard]] Descriptor window(std::size_t offset, std::size_t most) const {
        return memory_.range(offset, std::min(most, memory_.size() - offset));
    }

private:
    struct Retired {
        Allocation memory;
        std::uint64_t fence;
    };

    const Device& device_;
    Allocation memory_;
    std::uint32_t frames_too_large_ = 0;
    std::vector<Retired> retired_;
};

} // namespace stillframe::vulkan
