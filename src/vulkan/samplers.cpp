#include "vulkan/samplers.hpp"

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

constexpr vk::SamplerCreateInfo shadow_sampler_info{
    .magFilter = vk::Filter::eLinear,
    .minFilter = vk::Filter::eLinear,
    .addressModeU = vk::SamplerAddressMode::eClampToEdge,
    .addressModeV = vk::SamplerAddressMode::eClampToEdge,
    .compareEnable = VK_TRUE,
    .compareOp = vk::CompareOp::eGreaterOrEqual};

} // namespace

Samplers::Samplers(const Device& device)
    : device_(device), shadow_(device.handle().createSampler(shadow_sampler_info)),
      unfiltered_(device.handle().createSampler({})) {}

vk::Sampler Samplers::get(const Sampler& sampler) {
    auto found = made_.find(sampler);
    if (found == made_.end()) {
        const vk::SamplerCreateInfo info = sampler_info(sampler, device_.limits().anisotropy);
        found = made_.emplace(sampler, device_.allocating().createSampler(info)).first;
    }
    return *found->second;
}

} // namespace stillframe::vulkan
