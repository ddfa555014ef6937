#include "vulkan/resources/target_image.hpp"

#include "vulkan/device/errors.hpp"
#include "vulkan/resources/device_texture.hpp"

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

/// Stands in for the deleter of a reference to an image's texture, so that the reference holds the
/// image, and leads back to it.
struct ImageHolder {
    ImageRef image;
    void operator()(const Texture* /*owned_by_the_image*/) { image.reset(); }
};

} // namespace

Result<TextureRef> texture_of(const ImageRef& image) {
    if (!image || !TargetImage::of(*image).texture()) {
        return fail(ErrorCode::InvalidArgument, "only an image from create_image can be a texture");
    }
    return attempt(
        [&] { return TextureRef(TargetImage::of(*image).texture().get(), ImageHolder{image}); });
}

TargetImage* TargetImage::behind(const TextureRef& texture) {
    const auto* holder = texture->host_handle() ? std::get_deleter<ImageHolder>(texture) : nullptr;
    return holder != nullptr ? &of(*holder->image) : nullptr;
}

TargetImage::TargetImage(DeviceRef device, Extent size, std::string name)
    : Image(size), device_(std::move(device)),
      texture_(Texture::from_host(id().value, name.empty() ? fmt::format("image {}", id().value)
                                                           : std::move(name))) {
    check_target_size(*device_, size);
    own_.emplace(*device_, ImageDesc{size, picture_format, copied_attachment});
    handles_ = {.image = own_->image(),
                .view = own_->view(),
                .format = static_cast<VkFormat>(picture_format),
                .layout_after = static_cast<VkImageLayout>(use::copy_source.layout),
                .copyable = true};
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

const DeviceImage& TargetImage::sampled_copy(ColorSpace space) {
    std::optional<DeviceImage>& copy = sampled_copies_[space == ColorSpace::Srgb ? 0 : 1];
    return copy ? *copy : copy.emplace(*device_, image_for({.size = size()}, space));
}

void TargetImage::refresh_copy(vk::CommandBuffer commands, bool is_open) const {
    for (const std::optional<DeviceImage>& copy : sampled_copies_) {
        if (!copy) {
            continue;
        }
        copy->transition(commands, use::discarded, use::copy_destination);
        if (is_open || !blank()) {
            copy_to(commands, area_of(size()), *copy, is_open);
        } else {
            commands.clearColorImage(copy->image(), use::copy_destination.layout, {}, first_level);
        }
        make_mipmaps(commands, *copy);
    }
}

void TargetImage::copy_to(vk::CommandBuffer commands, const vk::Rect2D& area, const DeviceImage& to,
                          bool is_open) const {
    constexpr vk::ImageSubresourceLayers level{.aspectMask = first_level.aspectMask,
                                               .layerCount = 1};
    if (is_open) {
        transition(commands, handles_.image, first_level, use::color_attachment, use::copy_source);
    }
    commands.copyImage(handles_.image, use::copy_source.layout, to.image(),
                       use::copy_destination.layout,
                       vk::ImageCopy{.srcSubresource = level,
                                     .srcOffset = {area.offset.x, area.offset.y, 0},
                                     .dstSubresource = level,
                                     .extent = {area.extent.width, area.extent.height, 1}});
    if (is_open) {
        transition(commands, handles_.image, first_level, use::copy_source, use::color_attachment);
    }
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
