#pragma once

#include "vulkan/device.hpp"

#include <stillframe/resource/pbr.hpp>

#include <array>

namespace stillframe::vulkan {

/// The descriptor sets of every shader, by number.
enum class SetKind : std::uint8_t {
    View,     ///< The view's block, the palettes, the tables and the shadow atlas.
    Material, ///< The material's block and its textures.
    Pass,     ///< A mesh's extras, an earlier pass's image, or the gate's commands and results.
};

/// The one pipeline layout, so that what is bound stays bound from pipeline to pipeline.
class Bindings {
public:
    static constexpr vk::ShaderStageFlags push_stages =
        vk::ShaderStageFlagBits::eFragment | vk::ShaderStageFlagBits::eCompute;
    using PushConstants = glm::uvec2;

    explicit Bindings(const Device& device);

    [[nodiscard]] vk::PipelineLayout layout() const { return *layout_; }
    [[nodiscard]] vk::DescriptorSetLayout set_layout(SetKind kind) const {
        return *sets_[static_cast<std::size_t>(kind)];
    }

private:
    std::array<vk::raii::DescriptorSetLayout, 3> sets_;
    vk::raii::PipelineLayout layout_{nullptr};
};

using MaterialImages = std::array<vk::DescriptorImageInfo, pbr_slot_count>;

/// One submission's descriptor sets. They all go at once.
class DescriptorSets {
public:
    DescriptorSets(const Device& device, const Bindings& bindings)
        : device_(device), bindings_(bindings) {}

    /// The tables are the palettes, the vectors and the words.
    [[nodiscard]] vk::DescriptorSet view(const vk::DescriptorBufferInfo& block,
                                         const std::array<vk::DescriptorBufferInfo, 3>& tables,
                                         const vk::DescriptorImageInfo& shadows);
    [[nodiscard]] vk::DescriptorSet material(const vk::DescriptorBufferInfo& block,
                                             const MaterialImages& images);
    [[nodiscard]] vk::DescriptorSet pass(const vk::DescriptorBufferInfo& storage,
                                         const vk::DescriptorImageInfo& input,
                                         const vk::DescriptorBufferInfo& results);
    void reset();

private:
    vk::DescriptorSet write(SetKind kind, std::span<vk::WriteDescriptorSet> writes);

    const Device& device_;
    const Bindings& bindings_;
    std::vector<vk::raii::BufferView> texel_views_;
    std::vector<vk::raii::DescriptorPool> pools_;
    std::uint32_t used_ = 0;
};

} // namespace stillframe::vulkan
