find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)

stillframe_add_program(stillframe-bench
    heap.cpp main.cpp measure.cpp reference.cpp report.cpp
    stillframe_assets.cpp stillframe_engine.cpp workload.cpp)
target_link_libraries(stillframe-bench PRIVATE
    stillframe::core stillframe::tbb CLI11::CLI11 fmt::fmt hwy::hwy nlohmann_json::nlohmann_json)

if(TARGET stillframe_vulkan)
    stillframe_add_program(stillframe-bench-readback readback.cpp)
    target_link_libraries(stillframe-bench-readback PRIVATE stillframe::vulkan fmt::fmt)
endif()

# Each peer is optional. scripts/bench installs them.

find_package(OpenSceneGraph QUIET COMPONENTS osgUtil osgAnimation)
if(OPENSCENEGRAPH_FOUND)
    target_sources(stillframe-bench PRIVATE osg/character.cpp osg/engine.cpp)
    target_compile_definitions(stillframe-bench PRIVATE STILLFRAME_BENCH_OSG)
    target_include_directories(stillframe-bench SYSTEM PRIVATE ${OPENSCENEGRAPH_INCLUDE_DIRS})
    target_link_libraries(stillframe-bench PRIVATE ${OPENSCENEGRAPH_LIBRARIES})
endif()

set(ogre_prefix ${PROJECT_SOURCE_DIR}/build/conda/ogre-next)
find_path(OGRE_NEXT_INCLUDE_DIR OgreHlms.h HINTS ${ogre_prefix}/include PATH_SUFFIXES OGRE-Next)
find_library(OGRE_NEXT_LIBRARY OgreNextMain HINTS ${ogre_prefix}/lib)
# In C++20, Clang refuses a vector of an incomplete type in OgreGpuProgramParams.h.
if(OGRE_NEXT_INCLUDE_DIR AND OGRE_NEXT_LIBRARY AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    cmake_path(REPLACE_FILENAME OGRE_NEXT_LIBRARY OGRE-Next/RenderSystem_NULL.so
        OUTPUT_VARIABLE null_plugin)
    target_sources(stillframe-bench PRIVATE ogre/assets.cpp ogre/engine.cpp ogre/upload_hlms.cpp)
    target_compile_definitions(stillframe-bench PRIVATE
        STILLFRAME_BENCH_OGRE STILLFRAME_OGRE_NULL_PLUGIN="${null_plugin}")
    target_include_directories(stillframe-bench SYSTEM PRIVATE ${OGRE_NEXT_INCLUDE_DIR})
    target_link_libraries(stillframe-bench PRIVATE ${OGRE_NEXT_LIBRARY})
    # conda-forge's build needs the newer C++ library that lies beside it, and finds it when it runs.
    target_link_options(stillframe-bench PRIVATE LINKER:--allow-shlib-undefined)
endif()

if(BUILD_TESTING)
    add_test(NAME bench COMMAND stillframe-bench --check)
endif()
