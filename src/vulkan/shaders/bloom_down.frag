#version 450
// Halves an image with a 4 × 4 box. The first halving keeps only the light beyond white.

#include <stillframe/pass.glsl>

INPUT(0, larger);

CONSTANTS {
    float threshold;
} bloom;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 smaller;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(larger, 0));
    vec3 sum = vec3(0.0);
    for (int corner = 0; corner < 4; ++corner) {
        vec2 offset = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
        vec3 light = textureLod(larger, uv + offset * texel, 0.0).rgb;
        // A lone glint is capped, or it would flicker across the whole picture as it moves.
        float peak = largest(light);
        sum += light * (clamp(peak - bloom.threshold, 0.0, 64.0) / max(peak, 1e-6));
    }
    smaller = vec4(0.25 * sum, 1.0);
}
