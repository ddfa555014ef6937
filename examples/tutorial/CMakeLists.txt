# The project of docs/tutorial.md, which is built against an installed Stillframe.
cmake_minimum_required(VERSION 3.25)
project(tutorial LANGUAGES CXX)

find_package(stillframe 0.2 REQUIRED)
find_package(SDL2 REQUIRED)

foreach(name cube hello window character stripes)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE stillframe::gltf stillframe::vulkan)
endforeach()
target_link_libraries(window PRIVATE SDL2::SDL2)
target_link_libraries(character PRIVATE SDL2::SDL2)
stillframe_add_shaders(stripes stripes.glsl)
