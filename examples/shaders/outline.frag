#version 450
// A line round whatever an image covers.

#include <stillframe/pass.glsl>

INPUT(0, chosen);

CONSTANTS {
    vec3 color;
    float width; // In pixels.
} outline;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
    vec2 reach = outline.width / vec2(textureSize(chosen, 0));
    float nearby = 0.0;
    for (float angle = 0.0; angle < 2.0 * pi; angle += pi / 8.0) {
        nearby = max(nearby, texture(chosen, uv + reach * vec2(cos(angle), sin(angle))).a);
    }
    result = vec4(outline.color, nearby * (1.0 - texture(chosen, uv).a));
}
