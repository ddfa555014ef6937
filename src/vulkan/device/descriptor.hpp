#pragma once

#include "vulkan/device/vk.hpp"

#include <atomic>

namespace stillframe::vulkan {

/// A driver gives the handles of destroyed things to new ones. These numbers are never used again.
[[nodiscard]] inline std::uint64_t fresh_serial() {
    static std::atomic<std::uint64_t> last{0};
    return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

/// What one binding shows a shader: a range of a buffer, or an image through a sampler.
struct Descriptor {
    std::uint64_t serial = 0; ///< The buffer's or the image's.
    vk::Buffer buffer;
    std::size_t offset = 0;
    std::size_t size = 0;
    vk::ImageView image; ///< In `use::sampled`.
    vk::Sampler sampler;

    friend bool operator==(const Descriptor&, const Descriptor&) = default;
};

} // namespace stillframe::vulkan
