#include "vulkan/resources/samplers.hpp"

namespace stillframe::vulkan {
namespace {

vk::Filter filter_of(Filter filter) {
    return filter == Filter::Linear ? vk::Filter::eLinear : vk::Filter::eNearest;
}

vk::SamplerAddressMode address_mode_of(Wrap wrap) {
    using enum vk::SamplerAddressMode;
    if (wrap == Wrap::Repeat) {
        return eRepeat;
    }
    return wrap == Wrap::Mirror ? eMirroredRepeat : eClampToEdge;
}

vk::SamplerCreateInfo sampler_info(const Sampler& sampler, float anisotropy) {
    const bool smooth = sampler.magnify == Filter::Linear && sampler.minify == Filter::Linear &&
                        sampler.mip == MipFilter::Linear;
    return {.magFilter = filter_of(sampler.magnify),
            .minFilter = filter_of(sampler.minify),
            .mipmapMode = sampler.mip == MipFilter::Linear ? vk::SamplerMipmapMode::eLinear
                                                           : vk::SamplerMipmapMode::eNearest,
            .addressModeU = address_mode_of(sampler.wrap_u),
            .addressModeV = address_mode_of(sampler.wrap_v),
            .anisotropyEnable = smooth && anisotropy > 1.0F ? VK_TRUE : VK_FALSE,
            .maxAnisotropy = anisotropy,
            // A quarter of a level still tells minifying from magnifying, and rounds to the first.
            .maxLod = sampler.mip == MipFilter::None ? 0.25F : VK_LOD_CLAMP_NONE};
}

/// No member has more than three values.
std::size_t index_of(const Sampler& sampler) {
    const auto digit = [](auto member) {
        return std::min(static_cast<std::size_t>(member), std::size_t{2});
    };
    return digit(sampler.magnify) + 3 * digit(sampler.minify) + 9 * digit(sampler.mip) +
           27 * digit(sampler.wrap_u) + 81 * digit(sampler.wrap_v);
}

constexpr vk::SamplerCreateInfo shadow_sampler_info{
    .magFilter = vk::Filter::eLinear,
    .minFilter = vk::Filter::eLinear,
    .addressModeU = vk::SamplerAddressMode::eClampToEdge,
    .addressModeV = vk::SamplerAddressMode::eClampToEdge,
    .compareEnable = VK_TRUE,
    .compareOp = vk::CompareOp::eGreaterOrEqual};

constexpr vk::SamplerCreateInfo unfiltered_sampler_info{
    .addressModeU = vk::SamplerAddressMode::eClampToEdge,
    .addressModeV = vk::SamplerAddressMode::eClampToEdge};

} // namespace

Samplers::Samplers(const Device& device)
    : device_(device), shadow_(device.handle().createSampler(shadow_sampler_info)),
      unfiltered_(device.handle().createSampler(unfiltered_sampler_info)),
      trilinear_(device.handle().createSampler(
          sampler_info({.wrap_u = Wrap::Clamp, .wrap_v = Wrap::Clamp}, 1.0F))) {}

vk::Sampler Samplers::get(const Sampler& sampler, bool may_be_anisotropic) {
    const std::size_t index = 2 * index_of(sampler) + (may_be_anisotropic ? 1 : 0);
    while (made_.size() <= index) {
        made_.emplace_back(nullptr);
    }
    if (!*made_[index]) {
        made_[index] = device_.allocating().createSampler(
            sampler_info(sampler, may_be_anisotropic ? device_.limits().anisotropy : 1.0F));
    }
    return *made_[index];
}

} // namespace stillframe::vulkan
