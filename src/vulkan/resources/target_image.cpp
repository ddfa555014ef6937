#include "vulkan/resources/target_image.hpp"

#include "vulkan/device/errors.hpp"

#include <vulkan/vulkan_format_traits.hpp>

namespace stillframe::vulkan {
namespace {

constexpr vk::ImageSubresourceRange first_level{
    .aspectMask = vk::ImageAspectFlagBits::eColor, .levelCount = 1, .layerCount = 1};

void check_target_size(const Device& device, Extent size) {
    const std::uint32_t most = device.limits().image_side;
    if (size.width == 0 || size.height == 0) {
        raise(fail(ErrorCode::InvalidArgument, "an image of {}x{} has no pixels", size.width,
                   size.height));
    }
    if (size.width > most || size.height > most) {
        raise(fail(ErrorCode::LimitExceeded, "an image of {}x{} is past the device's {} a side",
                   size.width, size.height, most));
    }
}

std::string_view number_kind(vk::Format format) {
    return vk::componentNumericFormat(format, 0);
}

} // namespace

TargetImage::TargetImage(DeviceRef device, Extent size) : Image(size), device_(std::move(device)) {
    check_target_size(*device_, size);
    own_.emplace(*device_, ImageDesc{size, picture_format, copied_attachment});
    handles_ = {.image = own_->image(),
                .view = own_->view(),
                .format = static_cast<VkFormat>(picture_format),
                .layout_after = static_cast<VkImageLayout>(use::copy_source.layout)};
}

TargetImage::TargetImage(DeviceRef device, HostImage host)
    : Image(host.size), device_(std::move(device)), handles_(std::move(host)) {
    check_target_size(*device_, size());
    if (handles_.image == VK_NULL_HANDLE || handles_.view == VK_NULL_HANDLE ||
        handles_.layout_after == VK_IMAGE_LAYOUT_UNDEFINED) {
        raise(fail(ErrorCode::InvalidArgument,
                   "a host's image needs its handle, its view and a layout to be left in"));
    }
    const auto features = device_->physical().getFormatProperties(format()).optimalTilingFeatures;
    if (!(features & vk::FormatFeatureFlagBits::eColorAttachment) ||
        number_kind(format()).ends_with("INT")) {
        raise(fail(ErrorCode::Unsupported, "colours cannot be drawn into an image of the format {}",
                   vk::to_string(format())));
    }
}

bool TargetImage::needs_encoding() const {
    return number_kind(format()).ends_with("NORM");
}

void TargetImage::open(vk::CommandBuffer commands) const {
    if (is_placeholder()) {
        raise(fail(ErrorCode::InvalidArgument,
                   "a window is drawn into by its Swapchain, and not by the renderer alone"));
    }
    const Use before = use::anything(static_cast<vk::ImageLayout>(handles_.layout_before));
    transition(commands, handles_.image, first_level, before, use::color_attachment);
}

void TargetImage::close(vk::CommandBuffer commands) const {
    const Use after = use::anything(static_cast<vk::ImageLayout>(handles_.layout_after));
    transition(commands, handles_.image, first_level, use::color_attachment, after);
}

void TargetImage::drawn() {
    if (own_) {
        handles_.layout_before = handles_.layout_after;
    }
}

} // namespace stillframe::vulkan
