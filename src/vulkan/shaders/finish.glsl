// From the scene to a picture: background, tone mapping, resolve and encoding.

#include <stillframe/view.glsl>
#include <stillframe/pass_input.glsl>
#include <stillframe/tones.glsl>
#include "background.glsl"

// For each sample, how much of it is an unlit surface's.
#ifdef MULTISAMPLED
layout(set = 2, binding = 2) uniform sampler2DMS unlit_marks;
#else
layout(set = 2, binding = 2) uniform sampler2D unlit_marks;
#endif

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 picture;

vec3 developed(vec3 c, float brightness) {
    if (HAS(lit)) {
        float grey = dot(c, vec3(0.2126, 0.7152, 0.0722));
        c = max(mix(vec3(grey), c, view.saturation), 0.0) * brightness;
    }
    return through_tone_curve(c);
}

void main() {
    vec2 at = gl_FragCoord.xy - vec2(finish.offset);
    vec2 from_centre = at * view.pixel_size * 2.0 - 1.0;
    float brightness = 1.0 - view.vignette * 0.5 * dot(from_centre, from_centre);
    vec4 behind = vec4(0.0);
    if (HAS(sky_behind)) {
        behind = vec4(sky_at(at), 1.0);
    }

    // Samples are averaged after tone mapping, or a bright one would swamp its edge. All are
    // taken even where they agree: lavapipe 22.3 adds twice for a pixel that leaves a loop early.
    vec4 sum = vec4(0.0);
    float covered = 0.0;
    for (int i = 0; i < sample_count; ++i) {
        vec4 scene = input_sample(ivec2(at), i);
        scene += behind * (1.0 - scene.a);
        // Added light covers nothing, and a picture can hold it only with some alpha.
        float shown = max(scene.a, min(largest(scene.rgb), 1.0));
        vec3 light = scene.rgb / max(shown, 1e-6);
        vec3 color = developed(light, brightness);
        if (HAS(spares_unlit)) {
            float unlit = texelFetch(unlit_marks, ivec2(at), i).x / max(shown, 1e-6);
            color = mix(color, min(light, 1.0), min(unlit, 1.0));
        }
        sum += vec4(color, 1.0) * shown;
        covered += scene.a;
    }
    sum /= float(sample_count);
    covered /= float(sample_count);
    sum += finish.background * (1.0 - vec4(vec3(covered), sum.a));

    vec3 straight = sum.rgb / max(sum.a, 1e-6);
    picture = vec4(HAS(encodes_srgb) ? srgb_from_linear(straight) : straight, sum.a);
    if (HAS(premultiplied)) {
        picture = vec4(picture.rgb * picture.a, mix(covered, 1.0, finish.background.a));
    }
}
