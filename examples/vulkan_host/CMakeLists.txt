find_package(Vulkan 1.3 REQUIRED COMPONENTS glslc)

stillframe_add_example(vulkan_host SOURCES main.cpp LIBRARIES stillframe::vulkan)
set_tests_properties(example_vulkan_host PROPERTIES
    ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp)
stillframe_add_shaders(vulkan_host reticle.vert reticle.frag)
