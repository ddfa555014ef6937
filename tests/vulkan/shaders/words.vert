#version 450
// Each vertex is three floats, in the world.

#include <stillframe/pass.glsl>

CONSTANTS {
    layout(offset = 16) uint first;
} constants;

void main() {
    uint at = constants.first + 3 * gl_VertexIndex;
    gl_Position = clip_position(uintBitsToFloat(uvec3(word(at), word(at + 1), word(at + 2))));
}
