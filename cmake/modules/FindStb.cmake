# Provides Stb::image and Stb::image_write. stb is only headers, so each is compiled here, if it is
# linked.

include(FindPackageHandleStandardArgs)

find_path(Stb_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb)
find_package_handle_standard_args(Stb REQUIRED_VARS Stb_INCLUDE_DIR)
if(NOT Stb_FOUND OR TARGET Stb::image)
    return()
endif()

foreach(part image image_write)
    string(TOUPPER STB_${part}_IMPLEMENTATION switch)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/stb_${part}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "#define ${switch}\n#include <stb_${part}.h>\n")
    add_library(stb_${part} STATIC EXCLUDE_FROM_ALL ${source})
    add_library(Stb::${part} ALIAS stb_${part})
    target_include_directories(stb_${part} SYSTEM PUBLIC ${Stb_INCLUDE_DIR})
    # The code is not ours, so neither the compiler's warnings nor clang-tidy's are wanted.
    target_compile_options(stb_${part} PRIVATE -w)
    set_target_properties(stb_${part} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
endforeach()
target_compile_definitions(stb_image PRIVATE STBI_ONLY_PNG)
