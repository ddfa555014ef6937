// From a surface to the colour that the scene's image holds for it.

#include "lighting.glsl"

// The light that leaves it. Each stage that shades has its own way to find that.
vec4 light_from(Surface s);

// The share of a surface's light that the haze lets by.
float clarity_at(Surface s) {
    return HAS(fogless) ? 1.0 : exp2(view.log2_clarity * length(s.position));
}

// The second test always holds. It keeps a branch from resting on uniforms alone: see toward_viewer.
#define TAKES_LIGHT(s) (HAS(lit) && all(bvec2(!s.unlit, gl_FragCoord.x > 0.0)))

// Premultiplied, and already exposed, so that daylight fits in half floats.
vec4 shade(Surface s) {
    float alpha = HAS(blended) ? clamp(s.base_color.a, 0.0, 1.0) : 1.0;
    float weight = HAS(premultiplied) ? 1.0 : alpha;
    float coverage = HAS(additive) ? 0.0 : alpha;
    if (HAS(shows_normals)) {
        return vec4(linear_from_srgb(s.normal * 0.5 + 0.5) * coverage, coverage);
    }
    vec3 result = s.base_color.rgb;
    if (TAKES_LIGHT(s)) {
        is_helper = gl_HelperInvocation;
        vec4 light = light_from(s);
        result = light.rgb;
        coverage *= light.a;
    }
    result = clamp(result, 0.0, 60000.0) * weight;
    if (HAS(lit) && !HAS(fogless)) {
        // The haze in front of it stands in only for what it covers.
        result = mix(min(view.horizon, 60000.0) * coverage, result, clarity_at(s));
    }
    return vec4(result, coverage);
}
