#include "vulkan/pipelines/vertex_input.hpp"

namespace stillframe::vulkan {

VertexInput vertex_input_of(const PipelineKey& key) {
    using enum vk::Format;
    const Program program = key.program;
    if (program == Program::Finish) {
        return {};
    }
    const bool shaded = program == Program::Shade || program == Program::Inspect ||
                        program == Program::CutoutShadow;
    const bool skinned = (key.features & feature::skinned) != 0;
    std::uint32_t stride = sizeof(glm::vec3);
    if (shaded || program == Program::DeformedShadow) {
        stride = skinned ? sizeof(SkinnedVertex) : sizeof(RigidVertex);
    }

    VertexInput input{
        .bindings = {
            {instance_binding, sizeof(InstanceRecord), vk::VertexInputRate::eInstance},
            {vertex_binding, stride, vk::VertexInputRate::eVertex},
        }};
    const auto add = [&](std::uint32_t location, std::uint32_t binding, vk::Format format,
                         std::size_t offset) {
        input.attributes.push_back({location, binding, format, static_cast<std::uint32_t>(offset)});
    };
    for (std::uint32_t row = 0; row < 3; ++row) {
        add(row, instance_binding, eR32G32B32A32Sfloat, row * sizeof(glm::vec4));
    }
    add(4, vertex_binding, eR32G32B32Sfloat, 0);
    if (program == Program::Decal) {
        return input;
    }
    if (shaded || program == Program::Debug) {
        add(11, instance_binding, eR16G16B16A16Sfloat, offsetof(InstanceRecord, tint));
    }
    if (program == Program::Debug) {
        return input;
    }

    add(3, instance_binding, eR32G32Uint, offsetof(InstanceRecord, first_joint));
    if (skinned) {
        add(5, vertex_binding, eR16G16B16A16Uint, offsetof(SkinnedVertex, joints));
        add(6, vertex_binding, eR32G32B32A32Sfloat, offsetof(SkinnedVertex, weights));
    } else {
        // The shader declares these and never reads them.
        add(5, instance_binding, eR32Uint, 0);
        add(6, instance_binding, eR32Sfloat, 0);
    }
    if (shaded) {
        add(7, vertex_binding, eR16G16B16A16Snorm, offsetof(RigidVertex, normal));
        add(8, vertex_binding, eR16G16B16A16Snorm, offsetof(RigidVertex, tangent));
        add(9, vertex_binding, eR32G32Sfloat, offsetof(RigidVertex, uv));
        add(10, vertex_binding, eR16G16B16A16Sfloat, offsetof(RigidVertex, color));
    }
    return input;
}

} // namespace stillframe::vulkan
