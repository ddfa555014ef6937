#pragma once

#include "vulkan/device/flat_map.hpp"
#include "vulkan/pipelines/bindings.hpp"
#include "vulkan/pipelines/pipeline_cache.hpp"
#include "vulkan/pipelines/shader_data.hpp"
#include "vulkan/pipelines/spirv.hpp"

#include <stillframe/base/executor.hpp>

#include <deque>

namespace stillframe::vulkan {

/// What a pipeline draws into. The first three have the renderer's samples.
enum class Destination : std::uint8_t {
    Scene,      ///< A camera's colour and depth, and whatever its features say that it finds.
    SceneColor, ///< The same with no depth.
    UnlitMarks, ///< An image of `marks_format`, with the camera's depth.
    Shadow,
    Inspection,
    Image,   ///< One of the key's `format`, with one sample.
    Buffers, ///< Its only shader computes.
};

enum class Vertices : std::uint8_t {
    None,   ///< The shader makes them up, or reads them from the words.
    Welded, ///< Positions alone.
    Full,
};

/// All that is baked into a pipeline. Culling, winding and the depth test are not. Shaders are
/// compared by address.
struct PipelineKey {
    ShaderCode vertex;
    ShaderCode fragment; ///< With none, it writes only depth.
    Features features = 0;
    Destination destination = Destination::Scene;
    vk::Format format = vk::Format::eUndefined;
    AlphaMode blend = AlphaMode::Opaque; ///< What the fragment shader's colour is taken for.
    Vertices vertices = Vertices::None;
    bool clamps_depth = false;
};

/// Every pipeline that the renderer has compiled.
class Pipelines {
public:
    Pipelines(const Device& device, const Bindings& bindings, vk::SampleCountFlagBits samples,
              std::span<const std::byte> saved_cache)
        : device_(device), bindings_(bindings), samples_(samples), cache_(device, saved_cache) {}

    /// Compiles it now, if nothing has yet.
    [[nodiscard]] vk::Pipeline get(const PipelineKey& key);
    /// Leaves it to `compile_wanted`.
    void want(const PipelineKey& key) { entry_of(key).wanted = true; }
    void compile_wanted(Executor* executor);

    [[nodiscard]] vk::SampleCountFlagBits samples() const { return samples_; }
    [[nodiscard]] vk::SampleCountFlagBits samples_of(Destination destination) const;
    [[nodiscard]] bool multisampled() const { return samples_ != vk::SampleCountFlagBits::e1; }
    [[nodiscard]] const PipelineCache& cache() const { return cache_; }
    [[nodiscard]] std::size_t compiled_ahead() const { return compiled_ahead_; }
    [[nodiscard]] std::size_t compiled_on_demand() const { return compiled_on_demand_; }

private:
    struct Entry {
        PipelineKey key;
        vk::raii::Pipeline pipeline{nullptr};
        bool wanted = false;
    };

    Entry& entry_of(const PipelineKey& key);
    /// Safe on any thread.
    [[nodiscard]] vk::raii::Pipeline compile(const PipelineKey& key) const;

    const Device& device_;
    const Bindings& bindings_;
    vk::SampleCountFlagBits samples_;
    PipelineCache cache_;
    std::deque<Entry> entries_;
    FlatMap<Entry*> by_hash_;
    std::size_t compiled_ahead_ = 0;
    std::size_t compiled_on_demand_ = 0;
};

} // namespace stillframe::vulkan
