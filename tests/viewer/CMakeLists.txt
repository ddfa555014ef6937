find_package(imgui REQUIRED)
find_package(SDL2 REQUIRED)
find_package(X11 QUIET)
if(NOT X11_FOUND)
    message(NOTICE "The viewer's tests are left out, since they need X11")
    return()
endif()

stillframe_add_program(test_viewer
    camera_rig_test.cpp director_test.cpp display_pixel.cpp loading_test.cpp sound_test.cpp
    swapchain_test.cpp toolbar_test.cpp window_system.cpp window_test.cpp)
# Xlib's macros have everyday names.
set_source_files_properties(display_pixel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(test_viewer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_viewer PRIVATE stillframe_viewer stillframe_model_file stillframe::vulkan
    imgui::imgui SDL2::SDL2 X11::X11 ${CMAKE_DL_LIBS} GTest::gmock GTest::gtest_main)
target_compile_options(test_viewer PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

set(on_a_display xvfb-run --auto-servernum "--server-args=-screen 0 1920x1080x24 -noreset")
add_test(NAME viewer_units COMMAND ${on_a_display} $<TARGET_FILE:test_viewer>)
add_test(NAME viewer
    COMMAND ${on_a_display} ${CMAKE_CURRENT_SOURCE_DIR}/check $<TARGET_FILE:stillframe>)
# Two runs of xvfb-run that start together would take the same display.
set_tests_properties(viewer_units viewer PROPERTIES TIMEOUT 900 RESOURCE_LOCK display
    ENVIRONMENT SDL_AUDIODRIVER=dummy ENVIRONMENT_MODIFICATION WAYLAND_DISPLAY=unset:)

set(model_of_window ${PROJECT_SOURCE_DIR}/tests/packaging/magenta.gltf)
set(model_of_character ${PROJECT_BINARY_DIR}/examples/arena/knight.gltf)
foreach(example window character)
    if(TARGET ${example})
        add_test(NAME example_${example} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-example
            $<TARGET_FILE:${example}> ${model_of_${example}})
        set_tests_properties(example_${example} PROPERTIES TIMEOUT 900 RESOURCE_LOCK display)
    endif()
endforeach()
