// A material as a camera sees it.

#define FIRST_FINDING 1
#include "mesh_surface.glsl"
#include "findings.glsl"
#include "shading.glsl"
#include "tones.glsl"

layout(location = 0) out vec4 scene_color;

vec4 light_from(Surface s) {
    if (!KNOWN(lit_per_vertex)) {
        return radiance(s);
    }
    if (COLOR_HOLDS_LIGHT) {
        return vec4(s.base_color.rgb, 1.0);
    }
    vec3 gain = varying_gain.rgb;
    vec3 gloss = varying_gloss.rgb;
    if (NEEDS(cascades, view.sun.map_count > 0.0)) {
        vec3 sunlight = view.sun.illuminance * through_cascades(view.sun, true, s);
        gain += sunlight * varying_gain.a;
        gloss += sunlight * varying_gloss.a;
    }
    return vec4(s.base_color.rgb * gain + gloss + s.emissive * view.exposure, 1.0);
}

// What finish.glsl would make of an opaque surface's colour.
vec4 finished_pixel(vec3 light, Surface s) {
    vec3 color = through_tone_curve(light);
    if (HAS(lit) && KNOWN(known_unlit)) {
        color = mix(color, min(light, 1.0), clarity_at(s));
    }
    return vec4(srgb_from_linear(color), 1.0);
}

void main() {
    Surface s = mesh_surface();
    if (is_hole(s)) {
        discard;
    }
    // With no normal a line or a point cannot be lit, but it still glows.
    if (HAS(lines | points) && !HAS(marks_unlit) && TAKES_LIGHT(s) && !has_normal()) {
        s.base_color.rgb += s.emissive * view.exposure;
        s.unlit = true;
    }
    vec4 color = shade(s);
    if (HAS(marks_unlit)) {
        // How much of the sample now has a colour that is to be shown as it is.
        scene_color = vec4(float(s.unlit) * color.a * clarity_at(s), 0.0, 0.0, color.a);
        return;
    }
    scene_color = HAS(encodes_srgb) ? finished_pixel(color.rgb, s) : color;
    write_findings(s);
}
