#pragma once

#include "vulkan/device/device_image.hpp"

#include <optional>

namespace stillframe::vulkan {

/// What every `Image` is: one of the renderer's own, or a host's.
class TargetImage final : public Image {
public:
    struct Placeholder {};

    TargetImage(DeviceRef device, Extent size, std::string name);
    TargetImage(DeviceRef device, HostImage host);
    /// It has no handles, and stands for the images of a window until one has been acquired.
    TargetImage(DeviceRef device, HostImage like, Placeholder /*tag*/)
        : Image(like.size), device_(std::move(device)), handles_(std::move(like)) {}

    [[nodiscard]] static TargetImage& of(Image& image) { return static_cast<TargetImage&>(image); }
    /// The image that a texture from `texture_of` shows, or null for any other.
    [[nodiscard]] static TargetImage* behind(const TextureRef& texture);

    [[nodiscard]] bool belongs_to(const Device& device) const { return device_.get() == &device; }
    [[nodiscard]] bool is_placeholder() const { return handles_.image == VK_NULL_HANDLE; }
    [[nodiscard]] vk::ImageView view() const { return handles_.view; }
    [[nodiscard]] vk::Format format() const { return static_cast<vk::Format>(handles_.format); }
    /// Whether what is written must already be in sRGB.
    [[nodiscard]] bool needs_encoding() const;
    /// Null for a host's. Between frames it is in `use::copy_source`, unless it is `blank`.
    [[nodiscard]] const DeviceImage* own() const { return own_ ? &*own_ : nullptr; }
    /// Whether a frame finds nothing in it worth keeping.
    [[nodiscard]] bool blank() const { return handles_.layout_before == VK_IMAGE_LAYOUT_UNDEFINED; }
    [[nodiscard]] bool copyable() const { return handles_.copyable; }
    /// Null for a host's. It does not keep the image alive.
    [[nodiscard]] const TextureRef& texture() const { return texture_; }

    /// What materials sample in its place: a copy with mipmaps, which is read in that space.
    [[nodiscard]] const DeviceImage& sampled_copy(ColorSpace space);
    /// Brings those that have been made up to date, and leaves them in `use::sampled`.
    void refresh_copy(vk::CommandBuffer commands, bool is_open) const;
    /// Copies a part to the corner of an image that is in `use::copy_destination`.
    void copy_to(vk::CommandBuffer commands, const vk::Rect2D& area, const DeviceImage& to,
                 bool is_open) const;

    /// Into `use::color_attachment` before a frame's first view, and out of it after its last.
    void open(vk::CommandBuffer commands) const;
    void close(vk::CommandBuffer commands) const;
    /// The frame has really been submitted.
    void drawn();

private:
    DeviceRef device_;
    std::optional<DeviceImage> own_;
    HostImage handles_;
    TextureRef texture_;
    std::array<std::optional<DeviceImage>, 2> sampled_copies_;
};

} // namespace stillframe::vulkan
