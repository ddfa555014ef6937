#include "vulkan/pipelines/pipelines.hpp"

#include "vulkan/device/device_image.hpp"
#include "vulkan/pipelines/shaders.hpp"
#include "vulkan/pipelines/vertex_input.hpp"

namespace stillframe::vulkan {
namespace {

/// A program's shaders, and what it draws into.
struct Recipe {
    ShaderCode vertex;
    ShaderCode fragment;
    std::vector<vk::Format> colors;
    vk::Format depth = depth_format;
    vk::SampleCountFlagBits samples = vk::SampleCountFlagBits::e1;
};

Recipe recipe_of(const PipelineKey& key, vk::SampleCountFlagBits samples) {
    using namespace shader;
    constexpr auto no_depth = vk::Format::eUndefined;
    const bool multisampled = samples != vk::SampleCountFlagBits::e1;
    switch (key.program) {
    case Program::Shade:
        return {mesh_vert, shade_frag, {scene_format}, depth_format, samples};
    case Program::Inspect:
        return {mesh_vert, inspect_frag, {inspection_formats.begin(), inspection_formats.end()}};
    case Program::CutoutShadow:
        return {mesh_vert, cutout_frag};
    case Program::Proxy:
        return {depth_vert, {}, {scene_format}, depth_format, samples};
    case Program::Decal:
        return {decal_vert,
                multisampled ? decal_frag_multisampled : decal_frag,
                {scene_format},
                no_depth,
                samples};
    case Program::Debug:
        return {debug_vert, debug_frag, {scene_format}, depth_format, samples};
    case Program::Finish:
        return {screen_vert,
                multisampled ? finish_frag_multisampled : finish_frag,
                {key.target},
                no_depth};
    default:
        return {depth_vert};
    }
}

/// Snapping a triangle's vertices tilts its depths, and most of all where a light sees a large one
/// as a sliver. So casters are moved away from the light by their slope over this many of the
/// rasteriser's steps: a quarter of a texel on most devices.
constexpr float shadow_bias_steps = 64.0F;

bool casts_shadows(Program program) {
    return program == Program::Shadow || program == Program::DeformedShadow ||
           program == Program::CutoutShadow;
}

vk::PrimitiveTopology topology_of(Features features) {
    if ((features & feature::points) != 0) {
        return vk::PrimitiveTopology::ePointList;
    }
    return (features & feature::lines) != 0 ? vk::PrimitiveTopology::eLineList
                                            : vk::PrimitiveTopology::eTriangleList;
}

/// Shaders give premultiplied colours.
vk::PipelineColorBlendAttachmentState blending_of(const PipelineKey& key) {
    using enum vk::ColorComponentFlagBits;
    const bool blends = (key.features & feature::blended) != 0 && key.program != Program::Inspect;
    return {.blendEnable = blends ? VK_TRUE : VK_FALSE,
            .srcColorBlendFactor = vk::BlendFactor::eOne,
            .dstColorBlendFactor = vk::BlendFactor::eOneMinusSrcAlpha,
            .srcAlphaBlendFactor = vk::BlendFactor::eOne,
            .dstAlphaBlendFactor = vk::BlendFactor::eOneMinusSrcAlpha,
            .colorWriteMask =
                key.program == Program::Proxy ? vk::ColorComponentFlags{} : eR | eG | eB | eA};
}

/// A pipeline's shader stages, with the modules and constants that they point to.
class ShaderStages {
public:
    ShaderStages(const Device& device, Features features, vk::SampleCountFlagBits samples)
        : device_(device), values_{features, static_cast<std::uint32_t>(samples),
                                   device.limits().texel_tables ? VK_TRUE : VK_FALSE} {}
    ShaderStages(const ShaderStages&) = delete;

    void add(vk::ShaderStageFlagBits stage, ShaderCode code) {
        if (!code.empty()) {
            modules_.push_back(device_.handle().createShaderModule(
                {.codeSize = code.size_bytes(), .pCode = code.data()}));
            stages_.push_back({.stage = stage,
                               .module = *modules_.back(),
                               .pName = "main",
                               .pSpecializationInfo = &constants_});
        }
    }
    [[nodiscard]] std::span<const vk::PipelineShaderStageCreateInfo> all() const { return stages_; }

private:
    const Device& device_;
    std::array<std::uint32_t, 3> values_;
    std::array<vk::SpecializationMapEntry, 3> entries_{{{0, 0, 4}, {1, 4, 4}, {2, 8, 4}}};
    vk::SpecializationInfo constants_{3, entries_.data(), sizeof values_, values_.data()};
    std::vector<vk::raii::ShaderModule> modules_;
    std::vector<vk::PipelineShaderStageCreateInfo> stages_;
};

constexpr std::array dynamic_states{
    vk::DynamicState::eViewport,        vk::DynamicState::eScissor,
    vk::DynamicState::eCullMode,        vk::DynamicState::eFrontFace,
    vk::DynamicState::eDepthTestEnable, vk::DynamicState::eDepthWriteEnable};

/// A format's number has 31 bits. The result is never zero.
std::uint64_t packed(const PipelineKey& key) {
    static_assert(feature::every_bit < 1U << 26U);
    return static_cast<std::uint64_t>(key.target) << 33 | std::uint64_t{key.features} << 7 |
           static_cast<std::uint64_t>(key.program) << 2 | (key.clamps_depth ? 3U : 1U);
}

} // namespace

vk::Pipeline Pipelines::get(const PipelineKey& key) {
    if (const vk::Pipeline* found = by_key_.find(packed(key))) {
        return *found;
    }
    const bool computes = key.program == Program::Gate || key.program == Program::Expand;
    made_.push_back(computes ? make_compute(key.program) : make_graphics(key));
    return by_key_.insert(packed(key), *made_.back());
}

vk::raii::Pipeline Pipelines::make_graphics(const PipelineKey& key) const {
    const Recipe recipe = recipe_of(key, samples_);
    ShaderStages stages(device_, key.features, samples_);
    stages.add(vk::ShaderStageFlagBits::eVertex, recipe.vertex);
    stages.add(vk::ShaderStageFlagBits::eFragment, recipe.fragment);

    const VertexInput input = vertex_input_of(key);
    const vk::PipelineVertexInputStateCreateInfo vertices{
        .vertexBindingDescriptionCount = count_of(input.bindings),
        .pVertexBindingDescriptions = input.bindings.data(),
        .vertexAttributeDescriptionCount = count_of(input.attributes),
        .pVertexAttributeDescriptions = input.attributes.data()};
    const vk::PipelineInputAssemblyStateCreateInfo assembly{.topology = topology_of(key.features)};
    const vk::PipelineViewportStateCreateInfo viewport{.viewportCount = 1, .scissorCount = 1};
    const vk::PipelineRasterizationStateCreateInfo raster{
        .depthClampEnable = key.clamps_depth ? VK_TRUE : VK_FALSE,
        .depthBiasEnable = casts_shadows(key.program) ? VK_TRUE : VK_FALSE,
        .depthBiasSlopeFactor = -shadow_bias_steps * device_.limits().subpixel_step,
        .lineWidth = 1.0F};
    const vk::PipelineMultisampleStateCreateInfo multisample{.rasterizationSamples =
                                                                 recipe.samples};
    const vk::PipelineDepthStencilStateCreateInfo depth{.depthCompareOp =
                                                            vk::CompareOp::eGreaterOrEqual};
    const std::vector blends(recipe.colors.size(), blending_of(key));
    const vk::PipelineColorBlendStateCreateInfo blend{.attachmentCount = count_of(blends),
                                                      .pAttachments = blends.data()};
    const vk::PipelineDynamicStateCreateInfo dynamic{.dynamicStateCount = count_of(dynamic_states),
                                                     .pDynamicStates = dynamic_states.data()};
    const vk::PipelineRenderingCreateInfo attachments{.colorAttachmentCount = count_of(blends),
                                                      .pColorAttachmentFormats =
                                                          recipe.colors.data(),
                                                      .depthAttachmentFormat = recipe.depth};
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
    return device_.allocating().createGraphicsPipeline(nullptr, info);
}

vk::raii::Pipeline Pipelines::make_compute(Program program) const {
    ShaderStages stages(device_, 0, samples_);
    stages.add(vk::ShaderStageFlagBits::eCompute,
               program == Program::Gate ? shader::gate_comp : shader::expand_comp);
    return device_.allocating().createComputePipeline(
        nullptr, {.stage = stages.all()[0], .layout = bindings_.compute_layout()});
}

} // namespace stillframe::vulkan
