// Reads the shadow atlas. A map is a ShadowRecord of shader_data.hpp.

layout(set = 0, binding = 4) uniform sampler2DShadow shadow_atlas;

const int shadow_record_size = 6;
const float cascade_overlap = 0.85; // As in view.hpp.

// It must be read before any loop. Lavapipe 22 takes a lane that has left a loop early for a helper,
// and would then drop the lights that are left.
bool is_helper = false;

// How often to go round a loop. A software device cannot jump over code: it runs a loop's body at
// least once, and once more if the test is at the top, so loops here test at the bottom. With
// several samples it even shades fragments that have failed the depth test, but it marks them as
// helpers, whose results nothing needs.
int times(int count) {
    return is_helper ? 0 : count;
}

// The share of a light that one of its maps lets through.
float unshadowed(int map, Surface s, vec3 to_light, bool perspective) {
    vec4 point = vec4(s.position, 1.0);
    vec4 row_w = perspective ? table_vector(map + 3) : vec4(0.0, 0.0, 0.0, 1.0);

    // The filter reaches about two texels, over which a tilted surface rises by as many sines.
    // Looking from that far above it, the surface cannot shadow itself at any angle.
    float texel = table_vector(map + 5).x * dot(row_w, point);
    float cosine = dot(s.face, to_light);
    point.xyz += s.face * texel * (0.3 + 2.0 * sqrt(max(1.0 - cosine * cosine, 0.0)));

    vec3 at = vec3(dot(table_vector(map), point), dot(table_vector(map + 1), point),
                   dot(table_vector(map + 2), point)) * (1.0 / dot(row_w, point));
    vec4 tile = table_vector(map + 4);
    at = clamp(at, vec3(tile.xy, 0.0), vec3(tile.zw, 1.0));

    float sum = 0.0;
    int taps = times(4);
    do {
        vec2 corner = vec2(taps & 1, (taps >> 1) & 1) - 0.5;
        sum += textureLod(shadow_atlas, vec3(at.xy + corner * view.shadow_texel, at.z), 0.0);
    } while (--taps > 0);
    return 0.25 * sum;
}

// Each cascade fades into the next, and the last into full light.
float through_cascades(DirectionalRecord sun, bool faces_it, Surface s) {
    int first_map = int(sun.first_map);
    int count = faces_it ? int(sun.map_count) : 0;
    float depth = dot(s.position, view.forward);
    int cascade = int(dot(step(sun.near_ends, vec4(depth)) + step(sun.far_ends, vec4(depth)), vec4(1.0)));
    float blocked = 0.0;
    float left = 1.0;
    do {
        int map = first_map + max(min(cascade, count - 1), 0) * shadow_record_size;
        float end = table_vector(map + 5).y;
        float share = end > 0.0 ? min((end - depth) / (end * (1.0 - cascade_overlap)), 1.0) : 1.0;
        float shade = 1.0 - unshadowed(map, s, sun.to_light, false);
        blocked += cascade < count ? left * share * shade : 0.0;
        left *= 1.0 - share;
    } while (++cascade < (left > 0.0 ? times(count) : 0));
    return 1.0 - blocked;
}

// In the order +X, -X, +Y, -Y, +Z, -Z.
int cube_face(vec3 d) {
    vec3 a = abs(d);
    if (a.x >= a.y && a.x >= a.z) {
        return d.x > 0.0 ? 0 : 1;
    }
    if (a.y >= a.z) {
        return d.y > 0.0 ? 2 : 3;
    }
    return d.z > 0.0 ? 4 : 5;
}
