// From a surface to the colour that the scene's image holds for it.

#include "brdf.glsl"
#include "shadows.glsl"
#include "surroundings.glsl"

const int directional_record_size = 4;

// `record` is a DirectionalRecord of shader_data.hpp.
vec3 from_directional(int record, Surface s, vec3 v) {
    vec4 to_light = table_vector(record);
    vec4 light = table_vector(record + 1);
    if (NEEDS(cascades, light.w > 0.0)) {
        int count = dot(s.normal, to_light.xyz) > 0.0 ? int(light.w) : 0;
        light.rgb *= through_cascades(int(to_light.w), count, table_vector(record + 2),
                                      table_vector(record + 3), s, to_light.xyz);
    }
    return light.rgb * reflected(s, v, to_light.xyz);
}

// `record` is a LocalRecord of shader_data.hpp. The falloffs are those of KHR_lights_punctual.
vec3 from_local(int record, Surface s, vec3 v) {
    vec4 place = table_vector(record);
    vec4 axis = table_vector(record + 1);
    vec4 light = table_vector(record + 2);

    vec3 offset = place.xyz - s.position;
    vec3 l = direction_of(offset);
    float squared = max(dot(offset, offset), 1e-26);
    float of_range = squared * place.w;
    float cone = clamp(dot(axis.xyz, -l) * axis.w + light.w, 0.0, 1.0);
    float strength = max(1.0 - of_range * of_range, 0.0) * cone * cone / squared;

    if (HAS(local_shadows)) {
        ivec2 maps = ivec2(table_vector(record + 3).xy);
        if (maps.y > 0 && strength > 0.0) {
            int face = maps.y > 1 ? cube_face(-offset) : 0;
            strength *= unshadowed(maps.x + face * shadow_record_size, s, l, true);
        }
    }
    return light.rgb * strength * reflected(s, v, l);
}

vec4 radiance(Surface s) {
    vec3 v = toward_viewer(s.position);
    is_helper = gl_HelperInvocation;
    vec4 around = from_surroundings(s, v);
    float uncoated = LAYERED(clearcoat_layer) ? 1.0 - clearcoat_share(s, v) : 1.0;
    vec3 sum = s.emissive * view.exposure * uncoated + around.rgb;
    if (NEEDS(directional_lights, view.directional_count > 0)) {
        int i = 0;
        do {
            sum += from_directional(view.first_directional + i * directional_record_size, s, v);
        } while (++i < times(view.directional_count));
    }
    if (NEEDS(local_lights, view.grid_columns > 0)) {
        ivec2 cell = ivec2(gl_FragCoord.xy * view.cells_per_pixel);
        int entry = view.light_grid + cell.y * view.grid_columns + cell.x;
        int first = int(table_word(entry));
        int count = int(table_word(entry + 1)) - first;
        // One loop takes both lists. Below zero are the lights that lie just before the grid.
        int i = -view.lights_everywhere;
        if (i < count) {
            do {
                sum += from_local(int(table_word(i + (i < 0 ? view.light_grid : first))), s, v);
            } while (++i + view.lights_everywhere < times(count + view.lights_everywhere));
        }
    }
    return vec4(sum, around.a);
}

// The share of a surface's light that the haze lets by.
float clarity_at(Surface s) {
    return HAS(fogless) ? 1.0 : exp2(view.log2_clarity * length(s.position));
}

// The second test always holds. It keeps a branch from resting on uniforms alone: see toward_viewer.
bool takes_light(Surface s) {
    return HAS(lit) && all(bvec2(!s.unlit, gl_FragCoord.x > 0.0));
}

// Premultiplied, and already exposed, so that daylight fits in half floats.
vec4 shade(Surface s) {
    float alpha = HAS(blended) ? clamp(s.base_color.a, 0.0, 1.0) : 1.0;
    float weight = HAS(premultiplied) ? 1.0 : alpha;
    float coverage = HAS(additive) ? 0.0 : alpha;
    if (HAS(shows_normals)) {
        return vec4(linear_from_srgb(s.normal * 0.5 + 0.5) * coverage, coverage);
    }
    vec3 result = s.base_color.rgb;
    if (takes_light(s)) {
        vec4 light = radiance(s);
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
