# The viewer is optional. Without it, `stillframe view` says what was missing.
set(missing "")
foreach(package SDL2 imgui Fontconfig)
    find_package(${package} QUIET)
    if(NOT ${package}_FOUND)
        list(APPEND missing ${package})
    endif()
endforeach()

if(missing)
    list(JOIN missing " and " missing)
    message(NOTICE "The viewer is left out, since CMake did not find ${missing}")
    add_library(stillframe_no_viewer STATIC absent.cpp)
    stillframe_configure(stillframe_no_viewer)
    target_compile_definitions(stillframe_no_viewer PRIVATE STILLFRAME_MISSING="${missing}")
    target_link_libraries(stillframe_no_viewer PRIVATE stillframe_model_file stillframe::vulkan)
    add_library(stillframe::view_command ALIAS stillframe_no_viewer)
    return()
endif()

find_package(Vulkan 1.3 REQUIRED COMPONENTS glslc)

add_library(stillframe_viewer STATIC
    camera_rig.cpp director.cpp frozen_view.cpp input.cpp mixer.cpp outline_view.cpp
    render_thread.cpp screen.cpp side_panel.cpp sound.cpp subject.cpp theme.cpp toolbar.cpp
    ui_frame.cpp ui_pass.cpp viewer.cpp widgets.cpp window.cpp)
add_library(stillframe::view_command ALIAS stillframe_viewer)
stillframe_configure(stillframe_viewer)
stillframe_add_shaders(stillframe_viewer shaders/ui.vert shaders/ui.frag)
target_link_libraries(stillframe_viewer PRIVATE
    stillframe_model_file stillframe::tbb stillframe::vulkan
    Fontconfig::Fontconfig imgui::imgui SDL2::SDL2)
