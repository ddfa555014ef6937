#version 450
// Doubles an image with a tent filter, to be added to the next larger one.

#include <stillframe/pass.glsl>

INPUT(0, smaller);

CONSTANTS {
    float strength;
} bloom;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 larger;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(smaller, 0));
    vec3 sum = vec3(0.0);
    for (int corner = 0; corner < 4; ++corner) {
        sum += textureLod(smaller, uv + (vec2(corner & 1, corner >> 1) - 0.5) * texel, 0.0).rgb;
    }
    larger = vec4(0.25 * bloom.strength * sum, 1.0);
}
