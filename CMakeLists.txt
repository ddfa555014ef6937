cmake_minimum_required(VERSION 3.25)
project(stillframe VERSION 0.1.0 LANGUAGES CXX
    DESCRIPTION "Seals a live scene into an immutable frame, and draws it")

option(STILLFRAME_VULKAN "Build stillframe::vulkan, the renderer" ON)
option(STILLFRAME_GLTF "Build stillframe::gltf, the loader" ON)
option(STILLFRAME_TBB "Build stillframe::tbb, the oneTBB executor" ON)

include(cmake/Targets.cmake)

add_subdirectory(src)

if(PROJECT_IS_TOP_LEVEL)
    include(CTest)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    if(STILLFRAME_VULKAN AND STILLFRAME_GLTF AND STILLFRAME_TBB)
        add_subdirectory(app)
        add_subdirectory(bench)
    endif()
    add_subdirectory(examples)
    if(BUILD_TESTING)
        add_subdirectory(tests)
    endif()
endif()
