find_package(nlohmann_json REQUIRED)
find_package(draco REQUIRED)
find_package(JPEG REQUIRED)
find_package(SPNG REQUIRED)
find_package(WebP REQUIRED)
find_package(Ktx CONFIG QUIET)

stillframe_add_library(gltf
    io/accessors.cpp
    io/budget.cpp
    io/buffers.cpp
    io/cache.cpp
    io/container.cpp
    io/elements.cpp
    io/files.cpp
    io/json.cpp
    io/meshopt.cpp
    io/notes.cpp
    io/radiance.cpp
    io/reach.cpp
    io/text.cpp
    io/vocabulary.cpp
    materials/codecs.cpp
    materials/images.cpp
    materials/jpeg_reader.cpp
    materials/ktx2.cpp
    materials/material_values.cpp
    materials/materials.cpp
    geometry/draco_mesh.cpp
    geometry/geometry_decode.cpp
    geometry/geometry_survey.cpp
    geometry/mend.cpp
    geometry/meshes.cpp
    geometry/topology.cpp
    scene/clips.cpp
    scene/hierarchy.cpp
    scene/instances.cpp
    scene/nodes.cpp
    scene/optics.cpp
    scene/overview.cpp
    scene/parts.cpp
    scene/placement.cpp
    scene/pointer.cpp
    scene/pointer_targets.cpp
    scene/resample.cpp
    scene/skins.cpp
    scene/visibility.cpp
    level/affected.cpp
    level/driven.cpp
    level/instantiate.cpp
    level/level.cpp
    level/looks.cpp
    level/plan.cpp
    level/posing.cpp
    load.cpp)
target_link_libraries(stillframe_gltf
    PUBLIC stillframe::core
    PRIVATE fmt::fmt meshoptimizer::meshoptimizer draco::draco JPEG::JPEG spng::spng WebP::webp
        $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(Ktx_FOUND)
    target_link_libraries(stillframe_gltf PRIVATE KTX::ktx)
    target_compile_definitions(stillframe_gltf PRIVATE STILLFRAME_HAS_KTX)
endif()
set(STILLFRAME_HAS_KTX ${Ktx_FOUND} CACHE INTERNAL "Whether the loader reads KTX2")
# The rooms share most of their headers, so they are one unit.
set_target_properties(stillframe_gltf PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
