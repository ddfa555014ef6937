# stillframe_add_shaders(TARGET FILE...) compiles GLSL files when the target is built.
#
# For each file the target can include "<file name>.hpp". It defines `shaders::<file name>`, with
# underscores for the dots. "<file name>.inc" lists the SPIR-V words of a file with one stage.
#
#   name.glsl   a surface function, which becomes a `vulkan::MaterialShader`
#   name.vert   a `vulkan::VertexShader`
#   name.frag   a `vulkan::FragmentShader`
#   name.comp   a span of words
#
# Whoever includes this file sets the global property STILLFRAME_GLSL_DIR to the folder that holds
# stillframe/pass.glsl.

# Compiles `source`, with any more options. It adds the file of words to `outputs`, and the array
# called `name` to `arrays`. Drivers optimise SPIR-V themselves, and some have gone wrong on what
# `glslc -O` gives them. That would also strip the names that a material's layout is read from.
function(_stillframe_compile_stage source words name)
    get_property(library GLOBAL PROPERTY STILLFRAME_GLSL_DIR)
    add_custom_command(OUTPUT ${folder}/${words}
        COMMAND ${Vulkan_GLSLC_EXECUTABLE} --target-env=vulkan1.2 -Werror -mfmt=num -I ${library}
            ${ARGN} -MD -MF ${folder}/${words}.d -o ${folder}/${words} ${source}
        DEPENDS ${source}
        DEPFILE ${folder}/${words}.d
        COMMENT "Compiling ${words}"
        VERBATIM)
    set(outputs ${outputs} ${folder}/${words} PARENT_SCOPE)
    set(arrays "${arrays}inline constexpr std::uint32_t ${name}[]{\n#include \"${words}\"\n};\n"
        PARENT_SCOPE)
endfunction()

# The library has the `main` of each stage, and the material's file goes between its two halves.
macro(_stillframe_compile_material)
    set(whole ${folder}/${file}.whole)
    file(CONFIGURE OUTPUT ${whole} @ONLY CONTENT [[#version 450
#include <stillframe/material.glsl>
#include <@file@>
#include <stillframe/material_end.glsl>
]])
    cmake_path(GET source PARENT_PATH home)
    set(value "\"${file}\"")
    foreach(stage mesh shade inspect cutout decal decal_multisampled lit_mesh)
        string(TOUPPER ${stage} upper)
        set(options -fshader-stage=frag -D${upper}_STAGE)
        if(stage STREQUAL "mesh")
            set(options -fshader-stage=vert -DMESH_STAGE)
        elseif(stage STREQUAL "lit_mesh")
            set(options -fshader-stage=vert -DMESH_STAGE -DLIGHTS_VERTICES)
        elseif(stage STREQUAL "decal_multisampled")
            list(APPEND options -DMULTISAMPLED)
        endif()
        _stillframe_compile_stage(${whole} ${file}.${stage}.inc ${name}_${stage}_words
            -I ${home} ${options})
        string(APPEND value ", {${name}_${stage}_words}")
    endforeach()
endmacro()

function(stillframe_add_shaders target)
    if(NOT Vulkan_GLSLC_EXECUTABLE)
        message(FATAL_ERROR "stillframe_add_shaders needs glslc: install the Vulkan SDK, or on "
            "Debian and Ubuntu the package glslc")
    endif()
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.shaders)
    string(MAKE_C_IDENTIFIER "of_${target}" owner)
    set(type.glsl stillframe::vulkan::MaterialShader)
    set(type.vert stillframe::vulkan::VertexShader)
    set(type.frag stillframe::vulkan::FragmentShader)
    set(type.comp "std::span<const std::uint32_t>")
    set(outputs "")
    foreach(source IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source FILENAME file)
        cmake_path(GET source EXTENSION LAST_ONLY kind)
        string(MAKE_C_IDENTIFIER "${file}" name)
        set(arrays "")
        if(NOT DEFINED type${kind})
            message(FATAL_ERROR "The shader ${source} must end in .glsl, .vert, .frag or .comp")
        elseif(kind STREQUAL ".glsl")
            _stillframe_compile_material()
        else()
            _stillframe_compile_stage(${source} ${file}.inc ${name}_words)
            set(value ${name}_words)
        endif()
        # The inline namespace keeps apart the files of one name in two targets.
        set(type "${type${kind}}")
        file(CONFIGURE OUTPUT ${folder}/${file}.hpp @ONLY CONTENT [[#pragma once
#include <stillframe/vulkan/shader.hpp>
namespace shaders::inline @owner@ {
@arrays@inline constexpr @type@ @name@{@value@};
}
]])
    endforeach()
    # A target of their own lets tools make them without building what `target` links.
    add_custom_target(${target}_${name} DEPENDS ${outputs})
    add_dependencies(${target} ${target}_${name})
    target_include_directories(${target} PRIVATE ${folder})
endfunction()
