// From a surface to the colour that the scene's image holds for it.

#include "shadows.glsl"
#include "sky.glsl"

const float dielectric_f0 = 0.04;
const int directional_record_size = 4;

// glTF's metallic-roughness BRDF, times the cosine of the light's angle.
vec3 reflected(Surface s, vec3 v, vec3 l) {
    vec3 h = direction_of(l + v);
    float n_l = max(dot(s.normal, l), 0.0);
    float n_v = abs(dot(s.normal, v));
    float n_h = max(dot(s.normal, h), 0.0);
    float alpha = s.roughness * s.roughness;
    float a2 = alpha * alpha;

    float d = max(n_h * n_h * (a2 - 1.0) + 1.0, a2);
    float masking = n_l * sqrt(a2 + (1.0 - a2) * n_v * n_v) + n_v * sqrt(a2 + (1.0 - a2) * n_l * n_l);
    float specular = 0.5 * a2 / (pi * d * d * max(masking, 1e-6));

    float m = 1.0 - min(abs(dot(v, h)), 1.0);
    float grazing = m * m * m * m * m;
    vec3 dielectric = mix(s.base_color.rgb / pi, vec3(specular), mix(dielectric_f0, 1.0, grazing));
    vec3 metal = specular * mix(s.base_color.rgb, vec3(1.0), grazing);
    return mix(dielectric, metal, s.metallic) * n_l;
}

// The specular lobe's albedo is f0 x + y. After Karis's fit to the split-sum integral.
vec2 lobe_albedo(float roughness, float n_v) {
    vec4 r = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float m = (1.0 - n_v) * (1.0 - n_v);
    float edge = min(r.x * r.x, m * m * m) * r.x + r.y;
    return max(vec2(-1.04, 1.04) * edge + r.zw, 0.0);
}

// What the lobe loses to one bounce comes back diffusely, so white reflects all and no more.
vec3 from_sky(Surface s, vec3 v) {
    float n_v = min(abs(dot(s.normal, v)), 1.0);
    vec2 lobe = lobe_albedo(s.roughness, n_v);
    vec3 base = s.base_color.rgb;
    vec3 once = mix(vec3(dielectric_f0), base, s.metallic) * lobe.x + lobe.y;
    vec3 scattered = mix(base * (1.0 - (dielectric_f0 * lobe.x + lobe.y)),
                         base * base * (1.0 - lobe.x - lobe.y), s.metallic);

    float up = mix(reflect(-v, s.normal).y, s.normal.y, s.roughness * s.roughness);
    float blur = smoothstep(0.0, 0.8, s.roughness);
    vec3 mirrored = sky_of(mix(sharp_shares(up), diffuse_shares(up), blur));
    return (once * mirrored + scattered * sky_of(diffuse_shares(s.normal.y))) * s.occlusion;
}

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

vec3 radiance(Surface s) {
    vec3 v = toward_viewer(s.position);
    vec3 sum = s.emissive * view.exposure + from_sky(s, v);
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
    return sum;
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
    if (HAS(lit) && !s.unlit) {
        result = radiance(s);
    }
    result = clamp(result, 0.0, 60000.0) * weight;
    if (HAS(lit) && !HAS(fogless)) {
        // The haze in front of it stands in only for what it covers.
        float clarity = exp2(view.log2_clarity * length(s.position));
        result = mix(min(view.horizon, 60000.0) * coverage, result, clarity);
    }
    return vec4(result, coverage);
}
