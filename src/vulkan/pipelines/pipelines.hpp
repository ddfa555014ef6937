#pragma once

#include "vulkan/device/flat_map.hpp"
#include "vulkan/pipelines/bindings.hpp"
#include "vulkan/pipelines/shader_data.hpp"

#include <vector>

namespace stillframe::vulkan {

enum class Program : std::uint8_t {
    Shade,
    Inspect,
    Shadow,         ///< From a mesh's outline.
    DeformedShadow, ///< From its full vertices.
    CutoutShadow,
    Proxy,
    Decal,
    Debug,
    Finish,
    Gate,
    Expand,
};

/// All that is baked into a pipeline. Culling, winding and the depth test are not.
struct PipelineKey {
    Program program = Program::Shade;
    Features features = 0;
    bool clamps_depth = false;
    vk::Format target = vk::Format::eUndefined; ///< For `Finish`.
};

/// Compiles each pipeline when a frame first needs it, so start-up pays only for what is drawn.
class Pipelines {
public:
    Pipelines(const Device& device, const Bindings& bindings, vk::SampleCountFlagBits samples)
        : device_(device), bindings_(bindings), samples_(samples) {}

    [[nodiscard]] vk::Pipeline get(const PipelineKey& key);
    [[nodiscard]] vk::SampleCountFlagBits samples() const { return samples_; }
    [[nodiscard]] std::size_t count() const { return made_.size(); }

private:
    [[nodiscard]] vk::raii::Pipeline make_graphics(const PipelineKey& key) const;
    [[nodiscard]] vk::raii::Pipeline make_compute(Program program) const;

    const Device& device_;
    const Bindings& bindings_;
    vk::SampleCountFlagBits samples_;
    std::vector<vk::raii::Pipeline> made_;
    FlatMap<vk::Pipeline> by_key_;
};

} // namespace stillframe::vulkan
