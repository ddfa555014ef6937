#include "vulkan/passes/scene/decal_pass.hpp"

#include "vulkan/frame/view_block.hpp"

#include <decal.vert.hpp>

namespace stillframe::vulkan {

DecalPass::DecalPass(FramePlan& plan, const View& view, Features shading) {
    for (const FrameDecal& decal : plan.frame[view.decals]) {
        const PlannedMaterial& material = plan.materials[decal.material];
        if (material.postponed) {
            continue;
        }
        const MaterialShader& code = plan.materials.program(decal.material).code;
        const DeviceMesh& cube = plan.stock_mesh(plan.resources.cube);
        const Geometry& box = cube.outline();
        const bool blends = (material.features & feature::blended) != 0;
        // Far faces, never clipped, still cover the box with the camera inside it.
        const DrawState state{
            .pipeline = plan.pipeline(
                {.vertex = shaders::decal_vert.words,
                 .fragment = (plan.resources.pipelines.multisampled() ? code.decal_multisampled
                                                                      : code.decal)
                                 .words,
                 .features =
                     material.features | (shading & ~feature::known(feature::lit_per_vertex)),
                 .destination = Destination::SceneColor,
                 .blend = blends ? AlphaMode::Premultiplied : AlphaMode::Opaque,
                 .vertices = cube.outline_vertices(),
                 .clamps_depth = true}),
            .geometry = box.buffer,
            .material = material.binding,
            .cull = vk::CullModeFlagBits::eFront,
            .clockwise = (glm::determinant(glm::dmat3(decal.box.linear)) < 0.0) != mirrors(view),
            .tests_depth = false,
            .writes_depth = false,
            .draws_markers = true};
        boxes_.add(plan, state, box,
                   {plan.tables.add_marker({Matrix3x4::from(decal.box, view.position)}), 1});
    }
}

void DecalPass::record(Recorder& recorder, const vk::Rect2D& area, const DeviceImage& color,
                       const DeviceImage& depth) const {
    const vk::CommandBuffer commands = recorder.commands();
    depth.transition(commands, use::depth_attachment, use::sampled);
    barrier(commands, use::color_attachment, use::color_attachment);
    recorder.begin_pass(area, {{color.view()}});
    recorder.bind_inputs(std::array{recorder.unfiltered(depth)});
    boxes_.record(recorder);
    recorder.end_pass();
    depth.transition(commands, use::sampled, use::depth_attachment);
}

} // namespace stillframe::vulkan
