# `cpack` in the build folder makes a Debian package of all that is installed.

# The libraries are static, so a program that links them needs their dependencies' packages too.
set(needs_of_core libglm-dev libexpected-dev libfmt-dev libhwy-dev libmeshoptimizer-dev)
set(needs_of_vulkan libvulkan-dev "mesa-vulkan-drivers | vulkan-icd")
set(needs_of_gltf libdraco-dev libspng-dev libjpeg-dev libwebp-dev)
set(needs_of_tbb libtbb-dev)

set(needs "")
foreach(component IN LISTS installed_components)
    list(APPEND needs ${needs_of_${component}})
endforeach()
list(JOIN needs ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Stillframe authors")
set(CPACK_PACKAGE_DESCRIPTION "The C++ libraries, their headers and CMake package, and the program.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS vulkan-validationlayers)
include(CPack)
