# Debian builds Dear ImGui with FreeType, and its pkg-config file does not say so.
pkg_check_modules(viewer_needs REQUIRED IMPORTED_TARGET GLOBAL imgui sdl2 freetype2 fontconfig)

add_library(stillframe_viewer STATIC
    camera_rig.cpp director.cpp frozen_view.cpp input.cpp mixer.cpp overlay.cpp render_thread.cpp
    screen.cpp side_panel.cpp sound.cpp subject.cpp swapchain.cpp theme.cpp toolbar.cpp ui_frame.cpp
    viewer.cpp widgets.cpp window.cpp window_device.cpp)
stillframe_configure(stillframe_viewer)
target_link_libraries(stillframe_viewer
    PUBLIC stillframe_model_file PkgConfig::viewer_needs stillframe::vulkan
    PRIVATE stillframe::tbb)
