#include "vulkan/pipelines/vertex_input.hpp"

namespace stillframe::vulkan {

VertexInput vertex_input_of(const PipelineKey& key) {
    using enum vk::Format;
    using Attribute = vk::VertexInputAttributeDescription;
    const std::uint32_t locations = ShaderInterface(key.vertex).inputs();
    if (locations == 0) {
        return {};
    }
    const bool skinned = (key.features & feature::skinned) != 0;
    const std::uint32_t stride = key.vertices == Vertices::Welded ? sizeof(glm::vec3)
                                 : skinned                        ? sizeof(SkinnedVertex)
                                                                  : sizeof(RigidVertex);
    VertexInput input{
        .bindings = {{instance_binding, sizeof(InstanceRecord), vk::VertexInputRate::eInstance},
                     {vertex_binding, stride, vk::VertexInputRate::eVertex}},
        .attributes = {
            {0, instance_binding, eR32G32B32A32Sfloat, 0},
            {1, instance_binding, eR32G32B32A32Sfloat, sizeof(glm::vec4)},
            {2, instance_binding, eR32G32B32A32Sfloat, 2 * sizeof(glm::vec4)},
            {3, instance_binding, eR32G32Uint, offsetof(InstanceRecord, first_joint)},
            {4, vertex_binding, eR32G32B32Sfloat, 0},
            // With no skin, a shader declares these two and never reads them.
            skinned
                ? Attribute{5, vertex_binding, eR16G16B16A16Uint, offsetof(SkinnedVertex, joints)}
                : Attribute{5, instance_binding, eR32Uint, 0},
            skinned ? Attribute{6, vertex_binding, eR32G32B32A32Sfloat,
                                offsetof(SkinnedVertex, weights)}
                    : Attribute{6, instance_binding, eR32Sfloat, 0},
            {7, vertex_binding, eR16G16B16A16Snorm, offsetof(RigidVertex, normal)},
            {8, vertex_binding, eR16G16B16A16Snorm, offsetof(RigidVertex, tangent)},
            {9, vertex_binding, eR32G32Sfloat, offsetof(RigidVertex, uv)},
            {10, vertex_binding, eR16G16B16A16Sfloat, offsetof(RigidVertex, color)},
            {11, instance_binding, eR16G16B16A16Sfloat, offsetof(InstanceRecord, tint)},
            {12, instance_binding, eR32G32B32A32Sfloat, offsetof(InstanceRecord, values)}}};
    std::erase_if(input.attributes,
                  [&](const Attribute& each) { return (locations >> each.location & 1U) == 0; });
    return input;
}

} // namespace stillframe::vulkan
