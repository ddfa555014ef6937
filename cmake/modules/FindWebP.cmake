# Provides WebP::webp: from libwebp's own CMake package, or from its files where it has none.

include(FindPackageHandleStandardArgs)

find_package(WebP CONFIG QUIET)
if(WebP_FOUND)
    find_package_handle_standard_args(WebP CONFIG_MODE)
    return()
endif()

find_path(WebP_INCLUDE_DIR webp/decode.h)
find_library(WebP_LIBRARY NAMES webp libwebp)
find_package_handle_standard_args(WebP REQUIRED_VARS WebP_LIBRARY WebP_INCLUDE_DIR)
if(WebP_FOUND AND NOT TARGET WebP::webp)
    add_library(WebP::webp INTERFACE IMPORTED)
    target_include_directories(WebP::webp INTERFACE ${WebP_INCLUDE_DIR})
    target_link_libraries(WebP::webp INTERFACE ${WebP_LIBRARY})
endif()
