# Compiles shaders/ and writes the source file that defines what shaders.hpp declares.

set(stillframe_shader_folder ${CMAKE_CURRENT_BINARY_DIR}/spirv)
set(stillframe_shader_source "#include \"vulkan/pipelines/shaders.hpp\"\n")
set(stillframe_shader_words "")

# Drivers optimise SPIR-V themselves, and some have gone wrong on what `glslc -O` gives them.
macro(stillframe_embed_shader name source)
    set(words ${stillframe_shader_folder}/${name}.inc)
    add_custom_command(OUTPUT ${words}
        COMMAND Vulkan::glslc --target-env=vulkan1.2 -Werror -mfmt=c ${ARGN}
            -MD -MF ${words}.d -o ${words} ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${source}
        DEPENDS shaders/${source}
        DEPFILE ${words}.d
        VERBATIM)
    list(APPEND stillframe_shader_words ${words})
    string(APPEND stillframe_shader_source
        "static const std::uint32_t ${name}_words[] =\n#include \"${name}.inc\"\n;\n"
        "const stillframe::vulkan::ShaderCode stillframe::vulkan::shader::${name}{${name}_words};\n")
endmacro()

foreach(source
        cutout.frag debug.frag debug.vert decal.frag decal.vert depth.vert expand.comp finish.frag
        gate.comp inspect.frag mesh.vert screen.vert shade.frag)
    string(MAKE_C_IDENTIFIER ${source} name)
    stillframe_embed_shader(${name} ${source})
endforeach()
stillframe_embed_shader(decal_frag_multisampled decal.frag -DMULTISAMPLED)
stillframe_embed_shader(finish_frag_multisampled finish.frag -DMULTISAMPLED)

file(CONFIGURE OUTPUT ${stillframe_shader_folder}/shaders.cpp CONTENT "${stillframe_shader_source}")
set_source_files_properties(${stillframe_shader_folder}/shaders.cpp PROPERTIES
    OBJECT_DEPENDS "${stillframe_shader_words}"
    SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(stillframe_vulkan PRIVATE ${stillframe_shader_folder}/shaders.cpp)
