# With CMAKE_UNITY_BUILD on, each folder of a target is one translation unit. Most of the time that
# a file takes to compile or lint goes on the headers that it shares with its neighbours.

# Call it once the target has all its sources.
function(stillframe_group_by_folder target)
    set_target_properties(${target} PROPERTIES
        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
    # A target that has asked to be a single unit stays one.
    get_target_property(batch_size ${target} UNITY_BUILD_BATCH_SIZE)
    if(batch_size STREQUAL 0)
        return()
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    get_target_property(target_dir ${target} SOURCE_DIR)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${target_dir} NORMALIZE)
        cmake_path(IS_PREFIX PROJECT_SOURCE_DIR ${source} ours)
        cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${source} generated)
        if(generated OR NOT ours)
            continue()
        endif()
        # A Highway kernel includes itself once for each instruction set, so it stays apart.
        file(STRINGS ${source} kernel REGEX "^#include .hwy/foreach_target" LIMIT_COUNT 1)
        if(NOT kernel)
            cmake_path(GET source PARENT_PATH folder)
            cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
            # The core's sub-folders and its small folders are not worth a unit each.
            string(REGEX REPLACE "^(src/[a-z]+)/.*" "\\1" folder ${folder})
            string(REGEX REPLACE "^src/(feedback|frame|publish|upload)$" src/base folder ${folder})
            string(MAKE_C_IDENTIFIER ${folder} group)
            set_source_files_properties(${source} TARGET_DIRECTORY ${target}
                PROPERTIES UNITY_GROUP ${group})
        endif()
    endforeach()
endfunction()
