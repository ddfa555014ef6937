// A copy with one sample: of colours their mean, and of depths the nearest, in metres. It may put the
// background behind the colours.

#include <stillframe/view.glsl>
#include <stillframe/pass_input.glsl>
#include "background.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 resolved;

void main() {
    vec4 sum = vec4(0.0);
    float nearest = 0.0;
    for (int i = 0; i < INPUT_SAMPLES; ++i) {
        vec4 found = input_sample(ivec2(gl_FragCoord.xy), i);
        sum += found;
        nearest = max(nearest, found.x);
    }
    resolved = sum / float(INPUT_SAMPLES);
    vec4 behind = HAS(sky_behind) ? vec4(sky_at(gl_FragCoord.xy), 1.0) : finish.background;
    resolved += behind * (1.0 - resolved.a);
    if (HAS(depth_in_metres)) {
        float infinity = uintBitsToFloat(0x7f800000U);
        resolved.x = nearest > 0.0 ? dot(unproject(gl_FragCoord.xy, nearest), view.forward) : infinity;
    }
}
