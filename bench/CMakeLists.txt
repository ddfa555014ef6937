find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)

stillframe_add_program(stillframe-bench
    dry_renderer.cpp frame_loop.cpp heap.cpp main.cpp measure.cpp report.cpp
    flat/contests.cpp flat/reference.cpp flat/stillframe_assets.cpp flat/stillframe_engine.cpp
    flat/upload.cpp flat/workload.cpp
    ordinary/assets.cpp ordinary/characters.cpp ordinary/contests.cpp ordinary/depth_picture.cpp
    ordinary/pieces.cpp ordinary/scenes.cpp ordinary/script.cpp ordinary/script_trial.cpp
    ordinary/town_trial.cpp
    pictures/races.cpp pictures/shoot.cpp pictures/stillframe_shoot.cpp)
target_include_directories(stillframe-bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(stillframe-bench PRIVATE
    stillframe_scenery stillframe::gltf stillframe::tbb stillframe::vulkan
    CLI11::CLI11 fmt::fmt hwy::hwy nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

if(TARGET arena_game)
    target_sources(stillframe-bench PRIVATE ordinary/arena_trial.cpp)
    target_compile_definitions(stillframe-bench PRIVATE STILLFRAME_BENCH_ARENA)
    target_link_libraries(stillframe-bench PRIVATE arena_game)
endif()

stillframe_add_program(stillframe-bench-readback readback.cpp)
target_link_libraries(stillframe-bench-readback PRIVATE stillframe::vulkan fmt::fmt)

stillframe_add_program(stillframe-bench-queries queries.cpp ordinary/assets.cpp ordinary/characters.cpp)
target_include_directories(stillframe-bench-queries PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(stillframe-bench-queries PRIVATE stillframe::gltf fmt::fmt)

if(TARGET stillframe_python)
    stillframe_add_program(stillframe-bench-step python/step.cpp)
    target_link_libraries(stillframe-bench-step PRIVATE stillframe::vulkan)
endif()

# Each peer is optional. scripts/bench installs them.

function(link_conda_library library)
    # Its folder also holds copies of the image libraries, and either copy will do. Given as a flag,
    # it keeps CMake from looking for an order of folders that would hide neither.
    target_link_libraries(stillframe-bench PRIVATE -Wl,${library})
    cmake_path(GET library PARENT_PATH folder)
    set_property(TARGET stillframe-bench APPEND PROPERTY BUILD_RPATH ${folder})
    # conda-forge's build needs the newer C++ library that lies beside it, and finds it when it runs.
    target_link_options(stillframe-bench PRIVATE LINKER:--allow-shlib-undefined)
endfunction()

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
    link_conda_library(${OGRE_NEXT_LIBRARY})
endif()

set(mujoco_prefix ${PROJECT_SOURCE_DIR}/build/conda/mujoco)
find_path(MUJOCO_INCLUDE_DIR mujoco/mujoco.h HINTS ${mujoco_prefix}/include)
find_library(MUJOCO_LIBRARY mujoco HINTS ${mujoco_prefix}/lib)
find_package(OpenGL QUIET COMPONENTS EGL)
if(MUJOCO_INCLUDE_DIR AND MUJOCO_LIBRARY AND TARGET OpenGL::EGL)
    target_sources(stillframe-bench PRIVATE mujoco/shoot.cpp)
    target_compile_definitions(stillframe-bench PRIVATE STILLFRAME_BENCH_MUJOCO)
    target_include_directories(stillframe-bench SYSTEM PRIVATE ${MUJOCO_INCLUDE_DIR})
    target_link_libraries(stillframe-bench PRIVATE OpenGL::EGL)
    link_conda_library(${MUJOCO_LIBRARY})
endif()

find_package(filament 1.9 QUIET)
if(filament_FOUND)
    target_sources(stillframe-bench PRIVATE
        filament/cubes.cpp filament/glb.cpp filament/host.cpp filament/models.cpp filament/sky.cpp)
    target_compile_definitions(stillframe-bench PRIVATE STILLFRAME_BENCH_FILAMENT)
    target_link_libraries(stillframe-bench PRIVATE filament::filament filament::gltfio)
endif()

if(BUILD_TESTING)
    add_test(NAME bench COMMAND stillframe-bench --check)
    add_test(NAME bench_with_a_seed COMMAND stillframe-bench --check --seed 1 --engine stillframe)
    if(TARGET stillframe-bench-step)
        add_test(NAME bench_python COMMAND Python::Interpreter -B
            ${CMAKE_CURRENT_SOURCE_DIR}/python/step.py $<TARGET_FILE:stillframe-bench-step> --steps 1)
        set_tests_properties(bench_python PROPERTIES
            ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
    endif()
endif()
