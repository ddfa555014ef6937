# Provides spng::spng: from libspng's own CMake package, or from its files where it has none.

include(FindPackageHandleStandardArgs)

find_package(SPNG CONFIG QUIET)
if(SPNG_FOUND)
    find_package_handle_standard_args(SPNG CONFIG_MODE)
    # A static build names its target otherwise.
    set(SPNG_LINK spng::spng_static)
    set(SPNG_INCLUDE_DIR "")
else()
    find_path(SPNG_INCLUDE_DIR spng.h)
    find_library(SPNG_LIBRARY spng)
    find_package_handle_standard_args(SPNG REQUIRED_VARS SPNG_LIBRARY SPNG_INCLUDE_DIR)
    set(SPNG_LINK ${SPNG_LIBRARY})
endif()

if(SPNG_FOUND AND NOT TARGET spng::spng)
    add_library(spng::spng INTERFACE IMPORTED)
    target_include_directories(spng::spng INTERFACE ${SPNG_INCLUDE_DIR})
    target_link_libraries(spng::spng INTERFACE ${SPNG_LINK})
endif()
