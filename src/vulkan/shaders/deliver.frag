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
    // Added light covers nothing, and a picture can hold it only with some alpha.
    float shown = max(top.a, min(largest(top.rgb), 1.0));
    result = vec4(top.rgb / max(shown, 1e-6), shown);
    if (HAS(over_copy) || !HAS(encodes_srgb)) {
        result.rgb = linear_from_srgb(result.rgb);
    }
    if (HAS(over_copy)) {
        vec4 under = texelFetch(target_copy, at, 0);
        under.rgb = HAS(encodes_srgb) ? linear_from_srgb(under.rgb) : under.rgb;
        vec3 sum = result.rgb * shown + under.rgb * under.a * (1.0 - top.a);
        result.a = mix(under.a, 1.0, shown);
        result.rgb = min(sum / max(result.a, 1e-6), 1.0);
        result.rgb = HAS(encodes_srgb) ? srgb_from_linear(result.rgb) : result.rgb;
    } else if (HAS(premultiplied)) {
        result = vec4(result.rgb * shown, top.a);
    }
}
