#pragma once

#include "vulkan/device/device.hpp"

#include <array>
#include <span>

namespace stillframe::vulkan {

/// The descriptor sets. A graphics shader has the first three, by number.
enum class SetKind : std::uint8_t {
    View,     ///< The view's block, its tables, and the shadow atlas, environment and backdrop.
    Material, ///< The material's block and its textures.
    Pass,     ///< A mesh's extras, and a pass's inputs.
    Compute,  ///< A compute shader's only one: the words, two inputs, and its output.
};

struct BindingSlot {
    vk::DescriptorType type;
    vk::ShaderStageFlags stages;
    vk::Format texel_format = vk::Format::eUndefined;
};

inline constexpr std::size_t most_binding_slots = 13;
[[nodiscard]] std::span<const BindingSlot> slots_of(SetKind kind);

/// One pipeline layout for all that draws, so that what is bound stays bound from pipeline to
/// pipeline, and one for all that computes.
class Bindings {
public:
    /// What the push constants of both stages have room for. Every device has this much.
    static constexpr std::uint32_t draw_constant_bytes = 128;
    static constexpr vk::ShaderStageFlags draw_stages =
        vk::ShaderStageFlagBits::eVertex | vk::ShaderStageFlagBits::eFragment;
    using ComputeConstants = std::array<std::uint32_t, 8>;

    explicit Bindings(const Device& device);

    [[nodiscard]] vk::PipelineLayout layout() const { return *layout_; }
    [[nodiscard]] vk::PipelineLayout compute_layout() const { return *compute_layout_; }
    [[nodiscard]] vk::DescriptorSetLayout set_layout(SetKind kind) const {
        return *sets_[static_cast<std::size_t>(kind)];
    }

private:
    std::array<vk::raii::DescriptorSetLayout, 4> sets_;
    vk::raii::PipelineLayout layout_;
    vk::raii::PipelineLayout compute_layout_;
};

} // namespace stillframe::vulkan
