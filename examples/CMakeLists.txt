# Each example is built only where all that it needs is present.

function(stillframe_add_example name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;ARGUMENTS")
    stillframe_add_program(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
    add_test(NAME example_${name} COMMAND ${name} ${arg_ARGUMENTS})
endfunction()

stillframe_add_example(read_draws SOURCES read_draws.cpp LIBRARIES stillframe::core)
stillframe_add_example(game_loop SOURCES game_loop.cpp LIBRARIES stillframe::core)

find_package(OpenGL QUIET COMPONENTS OpenGL EGL)
if(TARGET OpenGL::OpenGL AND TARGET OpenGL::EGL)
    stillframe_add_example(opengl_host
        SOURCES opengl_host/main.cpp opengl_host/renderer.cpp
        LIBRARIES stillframe::core OpenGL::OpenGL OpenGL::EGL)
endif()

if(TARGET stillframe::vulkan)
    stillframe_add_example(sensors SOURCES sensors.cpp LIBRARIES stillframe::vulkan)
    set_tests_properties(example_sensors PROPERTIES
        PASS_REGULAR_EXPRESSION "is 1.9[0-9]+ m high, and moves at (2|2.000[0-9]+|1.999[0-9]+) m/s")
    add_subdirectory(shaders)
    add_subdirectory(vulkan_host)
endif()

if(TARGET stillframe::vulkan AND TARGET stillframe::gltf)
    add_subdirectory(arena)
endif()

find_path(STILLFRAME_STB_INCLUDE_DIR stb/stb_image_write.h)
if(TARGET stillframe::vulkan AND TARGET stillframe::gltf AND STILLFRAME_STB_INCLUDE_DIR)
    include_directories(SYSTEM ${STILLFRAME_STB_INCLUDE_DIR})
    find_package(Stb REQUIRED)

    # A model that is large and far from the origin, and has a blinding light of its own.
    file(READ ${PROJECT_SOURCE_DIR}/tests/packaging/magenta.gltf model)
    string(JSON model REMOVE "${model}" materials 0 extensions)
    string(JSON model SET "${model}" materials 0 pbrMetallicRoughness metallicFactor 0)
    string(JSON model SET "${model}" extensionsUsed [=[["KHR_lights_punctual"]]=])
    string(JSON model SET "${model}" extensions
        [[{"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 100000}]}}]])
    string(JSON model SET "${model}" nodes 0
        [[{"mesh": 0, "scale": [300, 300, 300], "translation": [5000, -900, 0], "children": [1]}]])
    string(JSON model SET "${model}" nodes 1
        [[{"rotation": [-0.3745, -0.1247, 0, 0.9188],
           "extensions": {"KHR_lights_punctual": {"light": 0}}}]])
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/hello.gltf "${model}")

    stillframe_add_example(hello SOURCES hello.cpp LIBRARIES stillframe::gltf stillframe::vulkan
        ARGUMENTS hello.gltf hello.png)
    stillframe_add_example(check_hello SOURCES check_hello.cpp LIBRARIES stillframe::core Stb::image
        ARGUMENTS hello.png)
    set_tests_properties(example_hello PROPERTIES FIXTURES_SETUP hello_picture)
    set_tests_properties(example_check_hello PROPERTIES FIXTURES_REQUIRED hello_picture)
endif()

find_package(SDL2 QUIET)
if(TARGET stillframe::vulkan AND TARGET stillframe::gltf AND TARGET SDL2::SDL2)
    stillframe_add_program(window window.cpp)
    target_link_libraries(window PRIVATE stillframe::gltf stillframe::vulkan SDL2::SDL2)
endif()

# The tutorial's other programs. Its own CMakeLists.txt is for readers, and tests/packaging runs it.
if(TARGET hello AND TARGET window AND TARGET arena_game AND TARGET check_pictures)
    set(knight ${CMAKE_CURRENT_BINARY_DIR}/arena/knight.gltf)
    stillframe_add_example(cube SOURCES tutorial/cube.cpp LIBRARIES stillframe::vulkan)
    stillframe_add_example(stripes SOURCES tutorial/stripes.cpp ARGUMENTS ${knight}
        LIBRARIES stillframe::gltf stillframe::vulkan)
    stillframe_add_shaders(stripes tutorial/stripes.glsl)
    stillframe_add_program(character tutorial/character.cpp)
    target_link_libraries(character PRIVATE stillframe::gltf stillframe::vulkan SDL2::SDL2)
    add_dependencies(stripes arena_game) # That writes the knight.
    add_dependencies(character arena_game)
    add_test(NAME example_tutorial_pictures COMMAND check_pictures tutorial)
    set_tests_properties(example_cube example_stripes PROPERTIES FIXTURES_SETUP tutorial)
    set_tests_properties(example_tutorial_pictures PROPERTIES FIXTURES_REQUIRED tutorial)

    add_library(listings OBJECT listings.cpp)
    stillframe_configure(listings)
    target_link_libraries(listings PRIVATE stillframe::gltf stillframe::vulkan)
    foreach(target cube stripes character listings)
        # Their time is spent in the libraries, so optimising them would only slow the build.
        target_compile_options(${target} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
    endforeach()
endif()

add_test(NAME example_listings
    COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/check_listings.cmake)
