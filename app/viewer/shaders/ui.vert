#version 450

#include <stillframe/pass.glsl>

CONSTANTS {
    vec2 corner; // Of this camera in the window, in pixels.
    vec2 size;
    uint vertices;
    uint indices;
} ui;

layout(location = 0) out vec2 atlas_uv;
layout(location = 1) out vec4 ink;

vec2 pair_at(uint index) {
    return uintBitsToFloat(uvec2(word(index), word(index + 1)));
}

void main() {
    uint vertex = ui.vertices + 5 * word(ui.indices + gl_VertexIndex);
    vec2 across = (pair_at(vertex) - ui.corner) / ui.size;
    gl_Position = vec4(2 * across - 1, 0, 1);
    atlas_uv = pair_at(vertex + 2);
    ink = unpackUnorm4x8(word(vertex + 4));
}
