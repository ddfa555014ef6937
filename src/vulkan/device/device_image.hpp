#pragma once

#include "vulkan/device/barriers.hpp"
#include "vulkan/device/device.hpp"

namespace stillframe::vulkan {

inline constexpr vk::Format depth_format = vk::Format::eD32Sfloat;
inline constexpr vk::Format scene_format = vk::Format::eR16G16B16A16Sfloat;
inline constexpr vk::Format marks_format = vk::Format::eR8Unorm;
/// It holds sRGB, but the shader does the encoding, so that every device gives the same bytes.
inline constexpr vk::Format picture_format = vk::Format::eR8G8B8A8Unorm;
/// Instance, depth in metres, normal and flow, as inspect.frag writes them.
inline constexpr std::array inspection_formats{vk::Format::eR32Uint, vk::Format::eR32Sfloat,
                                               vk::Format::eR32G32B32A32Sfloat,
                                               vk::Format::eR32G32Sfloat};

inline constexpr vk::ImageUsageFlags copied_attachment =
    vk::ImageUsageFlagBits::eColorAttachment | vk::ImageUsageFlagBits::eTransferSrc;

struct ImageDesc {
    Extent size;
    vk::Format format = vk::Format::eUndefined;
    vk::ImageUsageFlags usage;
    vk::SampleCountFlagBits samples = vk::SampleCountFlagBits::e1;
    std::uint32_t levels = 1;
};

/// Fails with `LimitExceeded` if the device cannot have an image of that size. The message starts
/// with the size, as the predicate of a sentence.
[[nodiscard]] Result<> check_image(const ImageDesc& desc, const Limits& limits);

[[nodiscard]] inline vk::Rect2D area_of(Extent size, glm::uvec2 corner = {0, 0}) {
    return {{static_cast<std::int32_t>(corner.x), static_cast<std::int32_t>(corner.y)},
            {size.width, size.height}};
}

/// A two-dimensional image in device-local memory, and a view of all of it.
class DeviceImage {
public:
    DeviceImage(const Device& device, const ImageDesc& desc);

    [[nodiscard]] const ImageDesc& desc() const { return desc_; }
    [[nodiscard]] vk::Image image() const { return *image_; }
    [[nodiscard]] vk::ImageView view() const { return *view_; }
    [[nodiscard]] std::uint64_t serial() const { return serial_; }
    [[nodiscard]] std::size_t byte_size() const { return memory_.size(); }
    [[nodiscard]] Descriptor sampled_by(vk::Sampler sampler) const {
        return {.serial = serial_, .image = *view_, .sampler = sampler};
    }

    void transition(vk::CommandBuffer commands, const Use& from, const Use& to) const;
    /// Copies from an image in `use::copy_source`, as rows with no padding.
    void copy_out(vk::CommandBuffer commands, const vk::Rect2D& area, const Allocation& to,
                  std::size_t offset) const;

private:
    [[nodiscard]] vk::ImageSubresourceRange whole() const;

    ImageDesc desc_;
    std::uint64_t serial_ = fresh_serial();
    Allocation memory_;
    vk::raii::Image image_{nullptr};
    vk::raii::ImageView view_{nullptr};
};

} // namespace stillframe::vulkan
