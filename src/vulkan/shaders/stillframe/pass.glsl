// What a pass's shaders may use. docs/shaders.md describes it.

#include "view.glsl"

#define CONSTANTS layout(push_constant, std430) uniform Constants
// An index past the last makes an array of no size, which does not compile.
#define INPUT(index, name)                                                                         \
    layout(set = 2, binding = 1 + (index)) uniform sampler2D name;                                 \
    struct name##_must_be_input_0_to_3 { int fits[(index) < 4 ? 1 : 0]; }

// Of what `Canvas::send` was given.
uint word(uint index) {
    return table_word(int(index));
}

// For `gl_Position`.
vec4 clip_position(vec3 world) {
    return view.to_clip * vec4(world - view.eye, 1.0);
}
