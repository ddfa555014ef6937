#version 450
#include <stillframe/pass.glsl>

INPUT(3, shown);

CONSTANTS {
    vec4 scale;
} constants;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
    result = min(texture(shown, uv), 1000.0) * constants.scale;
}
