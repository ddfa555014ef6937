find_package(glm REQUIRED)
find_package(tl-expected REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(Threads REQUIRED)

stillframe_add_library(core)
target_link_libraries(stillframe_core
    PUBLIC glm::glm tl::expected Threads::Threads
    PRIVATE fmt::fmt hwy::hwy meshoptimizer::meshoptimizer)
foreach(room IN LISTS stillframe_core_rooms)
    add_subdirectory(${room})
endforeach()

if(STILLFRAME_VULKAN)
    add_subdirectory(vulkan)
endif()
if(STILLFRAME_GLTF)
    add_subdirectory(gltf)
endif()
if(STILLFRAME_TBB)
    add_subdirectory(tbb)
endif()
