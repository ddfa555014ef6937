find_package(Stb QUIET)
if(NOT Stb_FOUND)
    return()
endif()

# Each draws NAME.png, and check_pictures looks at them all.
foreach(name dissolve wind outline monitor)
    stillframe_add_example(${name} SOURCES ${name}.cpp LIBRARIES stillframe::vulkan Stb::image_write)
    set_tests_properties(example_${name} PROPERTIES FIXTURES_SETUP shader_pictures)
endforeach()
stillframe_add_shaders(dissolve dissolve.glsl)
stillframe_add_shaders(wind wind.glsl)
stillframe_add_shaders(outline outline.frag)

stillframe_add_example(check_pictures SOURCES check_pictures.cpp LIBRARIES Stb::image)
set_tests_properties(example_check_pictures PROPERTIES FIXTURES_REQUIRED shader_pictures)
