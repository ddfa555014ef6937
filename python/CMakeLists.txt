find_package(fmt REQUIRED)

Python_add_library(stillframe_python MODULE WITH_SOABI
    animation.cpp arrays.cpp cameras.cpp errors.cpp gil.cpp images.cpp keywords.cpp levels.cpp
    lighting.cpp models.cpp module.cpp objects.cpp queries.cpp rendering.cpp resources.cpp
    transforms.cpp value.cpp)
stillframe_configure(stillframe_python)
target_link_libraries(stillframe_python PRIVATE
    stillframe::gltf stillframe::vulkan fmt::fmt pybind11::headers)
target_compile_definitions(stillframe_python PRIVATE STILLFRAME_VERSION="${PROJECT_VERSION}")
# Most of what is compiled here is pybind11's glue, on which -O3 would only slow the build.
target_compile_options(stillframe_python PRIVATE
    $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)

# With this folder on PYTHONPATH, the package can be imported with no install.
set(package ${CMAKE_CURRENT_BINARY_DIR}/stillframe)
set_target_properties(stillframe_python PROPERTIES
    OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY $<1:${package}>
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
foreach(file __init__.py __init__.pyi py.typed)
    configure_file(stillframe/${file} ${package}/${file} COPYONLY)
endforeach()

# Only a wheel asks for this component.
install(TARGETS stillframe_python DESTINATION stillframe COMPONENT python EXCLUDE_FROM_ALL)
