stillframe_add_tests(vulkan
    SOURCES
        finish_test.cpp
        fixture.cpp
        free_ranges_test.cpp
        geometry_test.cpp
        interop_test.cpp
        outputs_test.cpp
        overlay_test.cpp
        refusal_test.cpp
        shading_test.cpp
        shadow_test.cpp
        texture_test.cpp
    LIBRARIES stillframe::vulkan)
