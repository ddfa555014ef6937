find_package(Vulkan 1.3 REQUIRED COMPONENTS glslc)

stillframe_add_example(vulkan_host SOURCES main.cpp LIBRARIES stillframe::vulkan)

foreach(shader reticle.vert reticle.frag)
    add_custom_command(OUTPUT ${shader}.inc DEPENDS ${shader} VERBATIM
        COMMAND Vulkan::glslc -mfmt=num -o ${shader}.inc ${CMAKE_CURRENT_SOURCE_DIR}/${shader})
    target_sources(vulkan_host PRIVATE ${shader}.inc)
endforeach()
target_include_directories(vulkan_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
