#version 450
#include <stillframe/pass.glsl>

CONSTANTS {
    vec4 color;
} constants;

layout(location = 0) out vec4 result;

void main() {
    result = constants.color;
}
