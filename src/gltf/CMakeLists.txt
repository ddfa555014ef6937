find_package(nlohmann_json REQUIRED)
find_package(draco REQUIRED)
find_package(JPEG REQUIRED)
find_package(SPNG REQUIRED)
find_package(WebP REQUIRED)

stillframe_add_library(gltf
    accessors.cpp budget.cpp buffers.cpp clips.cpp codecs.cpp container.cpp draco_mesh.cpp
    elements.cpp files.cpp geometry_decode.cpp geometry_survey.cpp hierarchy.cpp images.cpp
    instances.cpp jpeg_reader.cpp json.cpp load.cpp materials.cpp mend.cpp meshes.cpp meshopt.cpp
    notes.cpp optics.cpp overview.cpp parts.cpp placement.cpp reach.cpp skins.cpp text.cpp
    topology.cpp vocabulary.cpp)
target_link_libraries(stillframe_gltf
    PUBLIC stillframe::core
    PRIVATE fmt::fmt meshoptimizer::meshoptimizer draco::draco JPEG::JPEG spng::spng WebP::webp
        $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
