# Installs the libraries that were built, their headers, the CMake package and the program.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/stillframe)

set(installed_components "")
foreach(component core vulkan gltf tbb)
    if(NOT TARGET stillframe_${component})
        continue()
    endif()
    list(APPEND installed_components ${component})
    install(TARGETS stillframe_${component} EXPORT stillframe-${component}
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT stillframe-${component} NAMESPACE stillframe:: DESTINATION ${package_dir}
        FILE ${component}-targets.cmake)
endforeach()

foreach(room IN LISTS stillframe_core_rooms installed_components)
    if(NOT room STREQUAL core)
        install(DIRECTORY include/stillframe/${room}
            DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/stillframe)
    endif()
endforeach()
install(FILES include/stillframe/stillframe.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/stillframe)

configure_file(cmake/stillframe-config.cmake.in stillframe-config.cmake @ONLY)
# A project that asks for 0.1 still finds this version. CHANGELOG.md lists what it may need to change.
write_basic_package_version_file(stillframe-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES
    ${PROJECT_BINARY_DIR}/stillframe-config.cmake
    ${PROJECT_BINARY_DIR}/stillframe-config-version.cmake
    DESTINATION ${package_dir})
if(TARGET stillframe_vulkan)
    install(FILES cmake/Shaders.cmake DESTINATION ${package_dir})
    install(DIRECTORY src/vulkan/shaders/stillframe DESTINATION ${package_dir}/glsl)
endif()
if(TARGET stillframe_gltf)
    install(FILES cmake/modules/FindSPNG.cmake cmake/modules/FindWebP.cmake
        DESTINATION ${package_dir}/modules)
endif()
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/stillframe RENAME copyright)

if(PROJECT_IS_TOP_LEVEL AND TARGET stillframe)
    install(TARGETS stillframe)
endif()
