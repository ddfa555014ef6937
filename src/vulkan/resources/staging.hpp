#pragma once

#include "vulkan/device/device_image.hpp"
#include "vulkan/device/pass_timer.hpp"
#include "vulkan/device/queue.hpp"

#include <vector>

namespace stillframe::vulkan {

/// The copies that bring what one submission lacks into device-local memory. They run at its start,
/// and their sources are held until it completes, so a modest load never idles the device. A larger
/// one is sent ahead in pieces, each of which is waited for, so that mapped memory stays bounded.
class Staging {
public:
    /// The commands are the only ones of their pool. Until `finish`, they hold only the copies.
    Staging(const Device& device, Queue& queue, const vk::raii::CommandPool& pool,
            vk::CommandBuffer commands, PassTimer& timer);

    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] vk::CommandBuffer commands() const { return commands_; }
    [[nodiscard]] std::size_t most_at_once() const { return most_at_once_; }
    [[nodiscard]] std::size_t byte_size() const { return bytes_; }
    /// What of that was given to `copy`: meshes and textures.
    [[nodiscard]] std::size_t copied_bytes() const { return copied_; }

    /// Opens the command buffer.
    void begin();
    /// Bytes to fill before the next call, which then go to that offset in `to`.
    [[nodiscard]] std::span<std::byte> room(const Allocation& to, std::size_t offset,
                                            std::size_t size);
    /// To the start of `to`.
    void copy(std::span<const std::byte> bytes, const Allocation& to);
    /// A whole level, of that size, of an image in `use::copy_destination`.
    void copy(std::span<const std::byte> texels, const DeviceImage& to, std::uint32_t level,
              Extent size);
    /// After the last copy and before the first draw.
    void finish();
    /// Once the submission has completed.
    void clear();

private:
    const Allocation& add(std::size_t size);
    void send_ahead();

    const Device& device_;
    Queue& queue_;
    const vk::raii::CommandPool& pool_;
    vk::CommandBuffer commands_;
    PassTimer& timer_;
    std::size_t most_at_once_; ///< In one source.
    std::vector<Allocation> sources_;
    std::size_t held_ = 0;
    std::size_t bytes_ = 0;
    std::size_t copied_ = 0;
};

} // namespace stillframe::vulkan
