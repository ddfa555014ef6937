#version 450
// From a picture that passes have drawn on, in premultiplied sRGB, to its target.

#include <stillframe/pass.glsl>

INPUT(0, picture);
INPUT(1, target_copy);

CONSTANTS {
    layout(offset = 16) ivec2 offset; // As in finish.glsl.
} deliver;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy) - deliver.offset;
    vec4 top = max(texelFetch(picture, at, 0), 0.0);
    top.a = min(top.a, 1.0);
    result = vec4(top.rgb / max(top.a, 1e-6), top.a);
    if (HAS(over_copy) || !HAS(encodes_srgb)) {
        result.rgb = linear_from_srgb(result.rgb);
    }
    if (HAS(over_copy)) {
        vec4 under = texelFetch(target_copy, at, 0);
        under.rgb = HAS(encodes_srgb) ? linear_from_srgb(under.rgb) : under.rgb;
        vec4 sum = mix(vec4(under.rgb * under.a, under.a), vec4(result.rgb, 1.0), top.a);
        result = vec4(sum.rgb / max(sum.a, 1e-6), sum.a);
        result.rgb = HAS(encodes_srgb) ? srgb_from_linear(result.rgb) : result.rgb;
    }
}
