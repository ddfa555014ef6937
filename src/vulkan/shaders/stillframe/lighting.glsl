// The light that leaves a surface toward the viewer, at a pixel or at a vertex.
//
// Call the large functions from as few places as will do. A driver copies one in at each call.

#include "brdf.glsl"
#include "shadows.glsl"
#include "surroundings.glsl"

const int directional_record_size = 4;

DirectionalRecord directional_record(int index) {
    int at = view.first_directional + index * directional_record_size;
    vec4 way = table_vector(at);
    vec4 light = table_vector(at + 1);
    return DirectionalRecord(way.xyz, way.w, light.rgb, light.w, table_vector(at + 2), table_vector(at + 3));
}

vec3 from_directional(DirectionalRecord sun, Surface s, vec3 v) {
    if (NEEDS(cascades, sun.map_count > 0.0)) {
#ifdef MESH_STAGE
        // It is added for each pixel, where its shadows can be told.
        sun.illuminance *= sun.map_count > 0.0 ? 0.0 : 1.0;
#else
        sun.illuminance *= through_cascades(sun, dot(s.normal, sun.to_light) > 0.0, s);
#endif
    }
    return sun.illuminance * reflected(s, v, sun.to_light);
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

    if (HAS(local_shadows) && !KNOWN(lit_per_vertex)) {
        ivec2 maps = ivec2(table_vector(record + 3).xy);
        if (maps.y > 0 && strength > 0.0) {
            int face = maps.y > 1 ? cube_face(-offset) : 0;
            strength *= unshadowed(maps.x + face * shadow_record_size, s, l, true);
        }
    }
    return light.rgb * strength * reflected(s, v, l);
}

#ifdef MESH_STAGE
// A vertex may lie outside the view, and so in no cell of the grid.
vec3 from_lamps(Surface s, vec3 v) {
    vec3 sum = vec3(0.0);
    int i = 0;
    do {
        sum += from_local(int(table_word(view.lamp_list + i)), s, v);
    } while (++i < times(view.lamp_count));
    return sum;
}
#else
vec3 from_lamps(Surface s, vec3 v) {
    vec3 sum = vec3(0.0);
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
    return sum;
}
#endif

vec4 radiance(Surface s) {
    vec3 v = toward_viewer(s.position);
    vec4 around = from_surroundings(s, v);
    float uncoated = LAYERED(clearcoat_layer) ? 1.0 - clearcoat_share(s, v) : 1.0;
    vec3 sum = s.emissive * view.exposure * uncoated + around.rgb;
    if (KNOWN(single_sun) || NEEDS(directional_lights, view.directional_count > 0)) {
        int i = 0;
        do {
            DirectionalRecord sun = view.sun;
            if (!KNOWN(single_sun)) {
                sun = directional_record(i);
            }
            sum += from_directional(sun, s, v);
        } while (!KNOWN(single_sun) && ++i < times(view.directional_count));
    }
    if (NEEDS(local_lights, view.grid_columns > 0)) {
        sum += from_lamps(s, v);
    }
    return vec4(sum, around.a);
}
