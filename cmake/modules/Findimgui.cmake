# Provides imgui::imgui: from the CMake package that vcpkg and conda-forge give Dear ImGui, or from
# its files.

include(FindPackageHandleStandardArgs)

find_package(imgui CONFIG QUIET)
if(imgui_FOUND)
    find_package_handle_standard_args(imgui CONFIG_MODE)
    return()
endif()

find_path(imgui_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
find_library(imgui_LIBRARY imgui)
find_package_handle_standard_args(imgui REQUIRED_VARS imgui_LIBRARY imgui_INCLUDE_DIR)
if(imgui_FOUND AND NOT TARGET imgui::imgui)
    add_library(imgui::imgui UNKNOWN IMPORTED)
    set_target_properties(imgui::imgui PROPERTIES IMPORTED_LOCATION ${imgui_LIBRARY})
    target_include_directories(imgui::imgui INTERFACE ${imgui_INCLUDE_DIR})
    # Debian's is a static library that leaves its font code to these two.
    find_package(Freetype QUIET)
    find_library(imgui_STB_LIBRARY stb)
    target_link_libraries(imgui::imgui INTERFACE $<TARGET_NAME_IF_EXISTS:Freetype::Freetype>
        $<$<BOOL:${imgui_STB_LIBRARY}>:${imgui_STB_LIBRARY}>)
endif()
