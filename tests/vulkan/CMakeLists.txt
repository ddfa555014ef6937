stillframe_add_tests(vulkan
    SOURCES
        attachments_test.cpp
        camera_test.cpp
        compositing_test.cpp
        dead_code_test.cpp
        device_choice_test.cpp
        dropping_test.cpp
        failure_test.cpp
        finish_test.cpp
        fixture.cpp
        flow_test.cpp
        free_ranges_test.cpp
        geometry_test.cpp
        in_flight_test.cpp
        instances_test.cpp
        interop_test.cpp
        layers_test.cpp
        looks_test.cpp
        material_test.cpp
        memory_test.cpp
        occlusion_test.cpp
        one_pass_test.cpp
        outputs_test.cpp
        overlay_test.cpp
        pass_test.cpp
        picking_test.cpp
        refusal_test.cpp
        residency_test.cpp
        shading_test.cpp
        shadow_test.cpp
        slow_device.cpp
        stall_test.cpp
        texture_test.cpp
        timing_test.cpp
        vertex_lighting_test.cpp
        video_memory_test.cpp
        window_test.cpp
        ../support/allocations.cpp
    LIBRARIES stillframe::vulkan)
set(shaders flat.frag greedy.frag probe.glsl show.frag shove.glsl stray.frag unsigned.glsl words.vert)
list(TRANSFORM shaders PREPEND shaders/)
stillframe_add_shaders(test_vulkan ${shaders})

# The tests again, on devices that the probes simulate. Left out are those that choose their own
# device or use none, and the long runs, which try the renderer's bookkeeping and not the device.
set(own_device "Choosing.*:Dropping.*:Hosts.*:Interop.*:Residents.*:Stalls.*:Timing.*:VideoMemory.*")
set(long_runs "Failures.*:LateResults.*:ManyTests.*:Memory.*:Outputs.AHundredCameras*")
foreach(device small_card minimal)
    add_test(NAME vulkan_${device} COMMAND test_vulkan --gtest_filter=-${own_device}:${long_runs})
    set_tests_properties(vulkan_${device} PROPERTIES
        ENVIRONMENT "RC_PARAMS=seed=1;STILLFRAME_TEST_DEVICE=${device}" TIMEOUT 900)
endforeach()
set_property(TEST vulkan_small_card APPEND PROPERTY
    ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/simulated_card.supp)
