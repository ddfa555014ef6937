find_package(Vulkan 1.3 REQUIRED COMPONENTS glslc)

stillframe_add_library(vulkan
    device/device.cpp
    device/device_choice.cpp
    device/device_image.cpp
    device/device_needs.cpp
    device/errors.cpp
    device/free_ranges.cpp
    device/limits.cpp
    device/loader.cpp
    device/memory.cpp
    device/pass_timer.cpp
    device/queue.cpp
    device/queue_gate.cpp
    pipelines/bindings.cpp
    pipelines/dead_code.cpp
    pipelines/descriptor_sets.cpp
    pipelines/material_program.cpp
    pipelines/pass_shaders.cpp
    pipelines/pipeline_cache.cpp
    pipelines/pipelines.cpp
    pipelines/spirv.cpp
    pipelines/vertex_input.cpp
    resources/attachments.cpp
    resources/cutout_levels.cpp
    resources/device_array.cpp
    resources/device_mesh.cpp
    resources/device_texture.cpp
    resources/mesh_packing.cpp
    resources/motion_history.cpp
    resources/resources.cpp
    resources/samplers.cpp
    resources/shown_instances.cpp
    resources/staging.cpp
    resources/target_image.cpp
    resources/version_store.cpp
    frame/coverage_kernels.cpp
    frame/draw_table.cpp
    frame/frame_arena.cpp
    frame/frame_instances.cpp
    frame/frame_materials.cpp
    frame/frame_plan.cpp
    frame/frame_tables.cpp
    frame/frame_upload.cpp
    frame/queries.cpp
    frame/readbacks.cpp
    frame/recorder.cpp
    frame/submission.cpp
    frame/triangle_filter.cpp
    frame/view_block.cpp
    passes/lighting/light_blockers.cpp
    passes/lighting/light_grid.cpp
    passes/lighting/lights.cpp
    passes/lighting/shadow_digest.cpp
    passes/lighting/shadow_layout.cpp
    passes/lighting/shadow_pass.cpp
    passes/picture/camera_canvas.cpp
    passes/picture/canvas_steps.cpp
    passes/picture/effects.cpp
    passes/picture/finish_pass.cpp
    passes/scene/backdrop.cpp
    passes/scene/blended_strata.cpp
    passes/scene/debug_pass.cpp
    passes/scene/decal_pass.cpp
    passes/scene/occlusion_pass.cpp
    passes/scene/scene_draws.cpp
    passes/scene/scene_pass.cpp
    passes/scene/sky_pass.cpp
    passes/sensors/findings.cpp
    passes/sensors/flow_pass.cpp
    passes/sensors/inspect_pass.cpp
    passes/frame_passes.cpp
    passes/output_order.cpp
    passes/warm_up.cpp
    window/image_chain.cpp
    window/surface_choices.cpp
    window/swapchain.cpp
    window/window_device.cpp
    backend.cpp
    interop.cpp
    preflight.cpp
    renderer.cpp)
target_link_libraries(stillframe_vulkan
    PUBLIC stillframe::core Vulkan::Vulkan
    PRIVATE fmt::fmt hwy::hwy meshoptimizer::meshoptimizer)
# Vulkan-Hpp takes longer to compile than all of these files together, so it is compiled once.
set_target_properties(stillframe_vulkan PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# A Highway kernel includes itself once for each instruction set, so it stays apart.
set_source_files_properties(frame/coverage_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set_property(GLOBAL PROPERTY STILLFRAME_GLSL_DIR ${CMAKE_CURRENT_SOURCE_DIR}/shaders)
include(${PROJECT_SOURCE_DIR}/cmake/Shaders.cmake)
set(shaders
    bloom_down.frag bloom_up.frag debug.frag debug.vert decal.vert deliver.frag depth.vert
    expand.comp finish.frag finish_multisampled.frag fxaa.frag gate.comp layered_pbr.glsl pbr.glsl
    resolve.frag resolve_multisampled.frag screen.vert sky.frag sky_flow.frag)
list(TRANSFORM shaders PREPEND shaders/)
stillframe_add_shaders(stillframe_vulkan ${shaders})
