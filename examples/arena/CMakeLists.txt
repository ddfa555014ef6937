foreach(package CLI11 fmt nlohmann_json SDL2 Stb)
    find_package(${package} QUIET)
endforeach()
if(CMAKE_CROSSCOMPILING OR NOT nlohmann_json_FOUND)
    return()
endif()

stillframe_add_program(arena_assets make_assets.cpp)
target_link_libraries(arena_assets PRIVATE stillframe::core nlohmann_json::nlohmann_json)
add_custom_command(OUTPUT level.gltf knight.gltf sword.gltf COMMAND arena_assets . DEPENDS arena_assets)

# The benchmark plays it too.
add_library(arena_game STATIC game.cpp level.gltf)
stillframe_configure(arena_game)
stillframe_add_shaders(arena_game enemy.glsl)
target_compile_definitions(arena_game PRIVATE ARENA_ASSETS="${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(arena_game INTERFACE ..)
target_link_libraries(arena_game PUBLIC stillframe::gltf stillframe::vulkan)

if(CLI11_FOUND AND SDL2_FOUND AND Stb_FOUND)
    stillframe_add_example(arena SOURCES main.cpp ARGUMENTS --frames 8 --fps 0.25 --height 180 -o frames
        LIBRARIES arena_game CLI11::CLI11 fmt::fmt SDL2::SDL2 Stb::image_write)
    set_tests_properties(example_arena PROPERTIES PASS_REGULAR_EXPRESSION "Escapes: [1-9]")
endif()
