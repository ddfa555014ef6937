find_package(Vulkan 1.3 REQUIRED COMPONENTS glslc)

stillframe_add_example(vulkan_host SOURCES main.cpp LIBRARIES stillframe::vulkan)
set_tests_properties(example_vulkan_host PROPERTIES
    ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp)

foreach(shader reticle.vert reticle.frag)
    add_custom_command(OUTPUT ${shader}.inc DEPENDS ${shader} VERBATIM
        COMMAND Vulkan::glslc -mfmt=num -o ${shader}.inc ${CMAKE_CURRENT_SOURCE_DIR}/${shader})
    target_sources(vulkan_host PRIVATE ${shader}.inc)
endforeach()
target_include_directories(vulkan_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
