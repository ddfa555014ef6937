# Debian has no Windows builds of the dependencies. A static library needs only their headers, but
# CMake asks for a library all the same. Any file will do, since nothing is linked.
set(never_linked ${CMAKE_CURRENT_LIST_FILE})

foreach(dependency fmt hwy meshoptimizer)
    find_package(${dependency} REQUIRED)
    set_target_properties(${dependency}::${dependency} PROPERTIES IMPORTED_IMPLIB ${never_linked})
endforeach()
foreach(dependency Vulkan JPEG SPNG WebP)
    set(${dependency}_LIBRARY ${never_linked} CACHE FILEPATH "")
endforeach()

# Draco's own package names its libraries by absolute paths.
file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/draco-config.cmake
    "add_library(draco::draco INTERFACE IMPORTED)")

# Debian keeps libjpeg's jconfig.h apart.
include_directories(SYSTEM ${CMAKE_FIND_ROOT_PATH}/usr/include/aarch64-linux-gnu)

# Nothing reads the archives' indices either, which take minutes to make.
set(CMAKE_CXX_ARCHIVE_CREATE "<CMAKE_AR> qcS <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")
