#include "vulkan/pipelines/pipelines.hpp"

#include "base/batch.hpp"
#include "vulkan/device/device_image.hpp"
#include "vulkan/device/digest.hpp"
#include "vulkan/pipelines/dead_code.hpp"
#include "vulkan/pipelines/pass_shaders.hpp"
#include "vulkan/pipelines/vertex_input.hpp"

namespace stillframe::vulkan {
namespace {

struct AttachmentFormats {
    std::vector<vk::Format> colors;
    vk::Format depth = vk::Format::eUndefined;
    std::uint32_t outputs = 1; ///< Those of a material that they take, one bit for each location.
};

/// Those colours, and then the findings that the features name.
AttachmentFormats with_findings(std::vector<vk::Format> colors, Features features) {
    const std::uint32_t first = 1U << colors.size();
    AttachmentFormats formats{std::move(colors), depth_format, first - 1};
    for (std::size_t i = 0; i < feature::findings.size(); ++i) {
        if ((features & feature::findings[i]) != 0) {
            formats.colors.push_back(inspection_formats[i]);
            formats.outputs |= first << i;
        }
    }
    return formats;
}

AttachmentFormats formats_of(const PipelineKey& key) {
    switch (key.destination) {
    case Destination::Scene:
        return with_findings(
            {(key.features & feature::encodes_srgb) != 0 ? picture_format : scene_format},
            key.features);
    case Destination::SceneColor:
        return {{scene_format}};
    case Destination::UnlitMarks:
        return {{marks_format}, depth_format};
    case Destination::Shadow:
        return {{}, depth_format};
    case Destination::Inspection:
        return with_findings({}, key.features);
    default:
        return {{key.format}};
    }
}

/// Snapping a triangle's vertices tilts its depths, and most of all where a light sees a large one
/// as a sliver. So casters are moved away from the light by their slope over this many of the
/// rasteriser's steps: a quarter of a texel on most devices.
constexpr float shadow_bias_steps = 64.0F;

vk::PrimitiveTopology topology_of(Features features) {
    if ((features & feature::points) != 0) {
        return vk::PrimitiveTopology::ePointList;
    }
    return (features & feature::lines) != 0 ? vk::PrimitiveTopology::eLineList
                                            : vk::PrimitiveTopology::eTriangleList;
}

vk::PipelineColorBlendAttachmentState blending_of(const PipelineKey& key) {
    using enum vk::ColorComponentFlagBits;
    using Factor = vk::BlendFactor;
    if (key.destination == Destination::UnlitMarks && key.vertices == Vertices::None) {
        // A pass only rubs out the marks of what it covers.
        return {.blendEnable = VK_TRUE,
                .dstColorBlendFactor =
                    key.blend >= AlphaMode::Blend ? Factor::eOneMinusSrcAlpha : Factor::eZero,
                .colorWriteMask = eR};
    }
    const bool adds = key.blend == AlphaMode::Additive;
    return {.blendEnable = key.blend >= AlphaMode::Blend ? VK_TRUE : VK_FALSE,
            .srcColorBlendFactor =
                key.blend == AlphaMode::Premultiplied ? Factor::eOne : Factor::eSrcAlpha,
            .dstColorBlendFactor = adds ? Factor::eOne : Factor::eOneMinusSrcAlpha,
            .srcAlphaBlendFactor = adds ? Factor::eZero : Factor::eOne,
            .dstAlphaBlendFactor = adds ? Factor::eOne : Factor::eOneMinusSrcAlpha,
            .colorWriteMask = key.fragment.empty() || (key.features & feature::solid_only) != 0
                                  ? vk::ColorComponentFlags{}
                                  : eR | eG | eB | eA};
}

/// A pipeline's shader stages, with the modules and constants that they point to.
class ShaderStages {
public:
    ShaderStages(const Device& device, Features features, vk::SampleCountFlagBits samples)
        : device_(device),
          values_{static_cast<std::uint32_t>(features), static_cast<std::uint32_t>(samples),
                  device.limits().texel_tables ? VK_TRUE : VK_FALSE,
                  device.limits().branches ? VK_TRUE : VK_FALSE,
                  static_cast<std::uint32_t>(features >> 32)} {}
    ShaderStages(const ShaderStages&) = delete;

    void add(vk::ShaderStageFlagBits stage, ShaderCode code) {
        if (!code.empty()) {
            const std::vector live = without_dead_code(code, values_);
            modules_.push_back(device_.handle().createShaderModule(
                {.codeSize = std::span(live).size_bytes(), .pCode = live.data()}));
            stages_.push_back({.stage = stage,
                               .module = *modules_.back(),
                               .pName = "main",
                               .pSpecializationInfo = &constants_});
        }
    }
    [[nodiscard]] std::span<const vk::PipelineShaderStageCreateInfo> all() const { return stages_; }

private:
    const Device& device_;
    std::array<std::uint32_t, 5> values_;
    std::array<vk::SpecializationMapEntry, 5> entries_{
        {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}, {3, 12, 4}, {4, 16, 4}}};
    vk::SpecializationInfo constants_{5, entries_.data(), sizeof values_, values_.data()};
    std::vector<vk::raii::ShaderModule> modules_;
    std::vector<vk::PipelineShaderStageCreateInfo> stages_;
};

constexpr std::array dynamic_states{
    vk::DynamicState::eViewport,        vk::DynamicState::eScissor,
    vk::DynamicState::eCullMode,        vk::DynamicState::eFrontFace,
    vk::DynamicState::eDepthTestEnable, vk::DynamicState::eDepthWriteEnable};

std::array<std::uint64_t, 4> words_of(const PipelineKey& key) {
    return {std::bit_cast<std::uintptr_t>(key.vertex.data()),
            std::bit_cast<std::uintptr_t>(key.fragment.data()), key.features,
            static_cast<std::uint64_t>(key.format) << 32 |
                static_cast<std::uint64_t>(key.destination) << 24 |
                static_cast<std::uint64_t>(key.blend) << 16 |
                static_cast<std::uint64_t>(key.vertices) << 8 | (key.clamps_depth ? 1U : 0U)};
}

} // namespace

vk::SampleCountFlagBits Pipelines::samples_of(Destination destination) const {
    return destination <= Destination::UnlitMarks ? samples_ : vk::SampleCountFlagBits::e1;
}

Pipelines::Entry& Pipelines::entry_of(const PipelineKey& key) {
    const std::array words = words_of(key);
    Digest digest;
    for (const std::uint64_t word : words) {
        digest.add_word(word);
    }
    std::uint64_t hash = digest.value();
    for (; Entry** found = by_hash_.find(hash); hash += 2) {
        if (words_of((*found)->key) == words) {
            return **found;
        }
    }
    return *by_hash_.insert(hash, &entries_.emplace_back(Entry{key}));
}

vk::Pipeline Pipelines::get(const PipelineKey& key) {
    Entry& entry = entry_of(key);
    if (!*entry.pipeline) [[unlikely]] {
        entry.pipeline = compile(key);
        ++compiled_on_demand_;
    }
    return *entry.pipeline;
}

void Pipelines::compile_wanted(Executor* executor) {
    std::vector<Entry*> missing;
    for (Entry& entry : entries_) {
        if (std::exchange(entry.wanted, false) && !*entry.pipeline) {
            missing.push_back(&entry);
        }
    }
    if (executor != nullptr && missing.size() > 1) {
        // What this leaves undone, or fails at, is tried again below, where it can be reported.
        static_cast<void>(run_batch(
            *executor, std::clamp<std::size_t>(executor->concurrency(), 1, missing.size()), {},
            [&](std::size_t /*task*/, Piece piece) {
                for (auto i = piece.start_in(missing.size()); i < piece.end_in(missing.size());
                     ++i) {
                    missing[i]->pipeline = compile(missing[i]->key);
                }
            }));
    }
    for (Entry* entry : missing) {
        if (!*entry->pipeline) {
            entry->pipeline = compile(entry->key);
        }
        ++compiled_ahead_;
    }
}

vk::raii::Pipeline Pipelines::compile(const PipelineKey& key) const {
    ShaderStages stages(device_, key.features, samples_);
    if (key.destination == Destination::Buffers) {
        stages.add(vk::ShaderStageFlagBits::eCompute, key.vertex);
        return device_.allocating().createComputePipeline(
            cache_.handle(), {.stage = stages.all()[0], .layout = bindings_.compute_layout()});
    }
    if (key.vertices == Vertices::None) {
        check_pass_shaders(key.vertex, key.fragment);
    }
    const AttachmentFormats formats = formats_of(key);
    const VertexInput input = vertex_input_of(key);
    stages.add(vk::ShaderStageFlagBits::eVertex, key.vertex);
    // Validation warns of an output that has no attachment, even if it is never written.
    if (key.vertices != Vertices::None && !key.fragment.empty()) {
        stages.add(vk::ShaderStageFlagBits::eFragment, with_outputs(key.fragment, formats.outputs));
    } else {
        stages.add(vk::ShaderStageFlagBits::eFragment, key.fragment);
    }

    const vk::PipelineVertexInputStateCreateInfo vertices{
        .vertexBindingDescriptionCount = count_of(input.bindings),
        .pVertexBindingDescriptions = input.bindings.data(),
        .vertexAttributeDescriptionCount = count_of(input.attributes),
        .pVertexAttributeDescriptions = input.attributes.data()};
    const vk::PipelineInputAssemblyStateCreateInfo assembly{.topology = topology_of(key.features)};
    const vk::PipelineViewportStateCreateInfo viewport{.viewportCount = 1, .scissorCount = 1};
    const vk::PipelineRasterizationStateCreateInfo raster{
        .depthClampEnable = key.clamps_depth ? VK_TRUE : VK_FALSE,
        .depthBiasEnable = key.destination == Destination::Shadow ? VK_TRUE : VK_FALSE,
        .depthBiasSlopeFactor = -shadow_bias_steps * device_.limits().subpixel_step,
        .lineWidth = 1.0F};
    const vk::PipelineMultisampleStateCreateInfo multisample{.rasterizationSamples =
                                                                 samples_of(key.destination)};
    const vk::PipelineDepthStencilStateCreateInfo depth{.depthCompareOp =
                                                            vk::CompareOp::eGreaterOrEqual};
    const std::vector blends(formats.colors.size(), blending_of(key));
    const vk::PipelineColorBlendStateCreateInfo blend{.attachmentCount = count_of(blends),
                                                      .pAttachments = blends.data()};
    const vk::PipelineDynamicStateCreateInfo dynamic{.dynamicStateCount = count_of(dynamic_states),
                                                     .pDynamicStates = dynamic_states.data()};
    const vk::PipelineRenderingCreateInfo attachments{.colorAttachmentCount = count_of(blends),
                                                      .pColorAttachmentFormats =
                                                          formats.colors.data(),
                                                      .depthAttachmentFormat = formats.depth};
    const vk::GraphicsPipelineCreateInfo info{.pNext = &attachments,
                                              .stageCount = count_of(stages.all()),
                                              .pStages = stages.all().data(),
                                              .pVertexInputState = &vertices,
                                              .pInputAssemblyState = &assembly,
                                              .pViewportState = &viewport,
                                              .pRasterizationState = &raster,
                                              .pMultisampleState = &multisample,
                                              .pDepthStencilState = &depth,
                                              .pColorBlendState = &blend,
                                              .pDynamicState = &dynamic,
                                              .layout = bindings_.layout()};
    return device_.allocating().createGraphicsPipeline(cache_.handle(), info);
}

} // namespace stillframe::vulkan
