#pragma once

#include "vulkan/barriers.hpp"
#include "vulkan/device.hpp"

#include <deque>

namespace stillframe::vulkan {

/// The copies that bring one submission's new meshes and textures into device-local memory. They
/// run at its start, and their sources are held until it completes, so loading never idles the
/// device.
class Staging {
public:
    Staging(const Device& device, vk::CommandBuffer commands)
        : device_(device), commands_(commands) {}

    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] vk::CommandBuffer commands() const { return commands_; }
    [[nodiscard]] std::size_t byte_size() const { return bytes_; }

    /// Mapped memory to fill and copy from.
    [[nodiscard]] const Allocation& add(std::size_t size) {
        if (sources_.empty()) {
            // New meshes go into buffers that earlier frames have bound whole.
            barrier(commands_, use::draw_input, use::copy_destination);
        }
        bytes_ += size;
        return sources_.emplace_back(device_.memory().allocate(MemoryUse::Upload, size));
    }

    /// After the last copy and before the first draw.
    void finish() const {
        for (const Allocation& source : sources_) {
            source.flush(0, source.size());
        }
        if (!sources_.empty()) {
            barrier(commands_, use::copy_destination, use::draw_input);
        }
    }

private:
    const Device& device_;
    vk::CommandBuffer commands_;
    std::deque<Allocation> sources_;
    std::size_t bytes_ = 0;
};

} // namespace stillframe::vulkan
