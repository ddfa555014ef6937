find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SPNG REQUIRED)
find_package(Stb REQUIRED)

# What the commands, the viewer and the tests share: the town, and how a lone model is staged.
add_library(stillframe_scenery STATIC
    stage/focus.cpp stage/framing.cpp stage/lighting.cpp
    town/country.cpp town/crowd.cpp town/finishes.cpp town/fittings.cpp town/gait.cpp
    town/guests.cpp town/houses.cpp town/lettering.cpp town/people.cpp town/plan.cpp town/props.cpp
    town/sculpt.cpp town/streets.cpp town/tour.cpp town/town.cpp town/workshop.cpp)
stillframe_configure(stillframe_scenery)
target_include_directories(stillframe_scenery PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(stillframe_scenery PUBLIC stillframe::core PRIVATE fmt::fmt)

# How the commands and the viewer open a file.
add_library(stillframe_model_file STATIC cli/model_file.cpp cli/outline.cpp)
stillframe_configure(stillframe_model_file)
target_link_libraries(stillframe_model_file PUBLIC stillframe_scenery stillframe::gltf fmt::fmt)

add_subdirectory(viewer)

stillframe_add_program(stillframe
    cli/demo.cpp cli/file_transaction.cpp cli/info.cpp cli/main.cpp cli/overdraw.cpp
    cli/player.cpp cli/png.cpp cli/render.cpp cli/report.cpp cli/run_outputs.cpp
    cli/sensor_files.cpp cli/show.cpp cli/signals.cpp cli/spool.cpp cli/values.cpp)
target_compile_definitions(stillframe PRIVATE STILLFRAME_VERSION="${PROJECT_VERSION}")
target_link_libraries(stillframe PRIVATE
    stillframe_model_file stillframe::view_command stillframe::tbb stillframe::vulkan
    CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json spng::spng)
