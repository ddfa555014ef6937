# How Stillframe's own targets are compiled. Nothing here reaches a program that links them.

include(${CMAKE_CURRENT_LIST_DIR}/Unity.cmake)

function(stillframe_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    if(CMAKE_UNITY_BUILD)
        cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${PROJECT_SOURCE_DIR}]]
            CALL stillframe_group_by_folder ${target})")
    endif()
    if(PROJECT_IS_TOP_LEVEL AND NOT MSVC)
        # Descriptors are made with designated initialisers that leave most fields at their defaults.
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
            -Wno-missing-field-initializers)
    endif()
endfunction()

# Declares the library stillframe_<name>, which users link as stillframe::<name>.
function(stillframe_add_library name)
    add_library(stillframe_${name} STATIC ${ARGN})
    add_library(stillframe::${name} ALIAS stillframe_${name})
    stillframe_configure(stillframe_${name})
    set_target_properties(stillframe_${name} PROPERTIES
        EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    target_include_directories(stillframe_${name} PUBLIC
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endfunction()

function(stillframe_add_program name)
    add_executable(${name} ${ARGN})
    if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
        target_sources(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/driver_leaks.cpp)
    endif()
    stillframe_configure(${name})
endfunction()
