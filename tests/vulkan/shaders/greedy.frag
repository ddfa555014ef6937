#version 450
#include <stillframe/pass.glsl>

CONSTANTS {
    vec4 first;
    mat4 rest[2];
} constants;

layout(location = 0) out vec4 result;

void main() {
    result = constants.rest[1][3];
}
