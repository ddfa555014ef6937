find_package(Vulkan 1.3 REQUIRED COMPONENTS glslc)

stillframe_add_library(vulkan
    attachments.cpp
    backend.cpp
    bindings.cpp
    debug_pass.cpp
    decal_pass.cpp
    descriptor_sets.cpp
    device.cpp
    device_array.cpp
    device_choice.cpp
    device_image.cpp
    device_mesh.cpp
    device_needs.cpp
    device_texture.cpp
    draw_table.cpp
    errors.cpp
    finish_pass.cpp
    frame_arena.cpp
    frame_instances.cpp
    frame_passes.cpp
    frame_plan.cpp
    frame_tables.cpp
    frame_upload.cpp
    free_ranges.cpp
    inspect_pass.cpp
    interop.cpp
    light_grid.cpp
    lights.cpp
    limits.cpp
    loader.cpp
    memory.cpp
    mesh_packing.cpp
    occlusion_pass.cpp
    pass_timer.cpp
    pipelines.cpp
    preflight.cpp
    queries.cpp
    queue.cpp
    queue_gate.cpp
    readbacks.cpp
    recorder.cpp
    renderer.cpp
    resources.cpp
    samplers.cpp
    scene_draws.cpp
    scene_pass.cpp
    shadow_layout.cpp
    shadow_pass.cpp
    staging.cpp
    submission.cpp
    target_image.cpp
    version_store.cpp
    vertex_input.cpp
    view_block.cpp)
target_link_libraries(stillframe_vulkan
    PUBLIC stillframe::core Vulkan::Vulkan
    PRIVATE fmt::fmt meshoptimizer::meshoptimizer)
# Vulkan-Hpp takes longer to compile than all of these files together, so it is compiled once.
set_target_properties(stillframe_vulkan PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

include(Shaders.cmake)
