// What every shader knows. Positions are in world axes, relative to the view's eye.

#include "features.glsl"

layout(constant_id = 0) const uint features = 0;
layout(constant_id = 1) const int sample_count = 1;
layout(constant_id = 2) const bool texel_tables = false; // As in limits.hpp, as is the next.
layout(constant_id = 3) const bool branches = false;
layout(constant_id = 4) const uint variant = 0;

// A macro, so that a branch tests a constant, and dead_code.cpp can drop the side that is not taken.
#define HAS(feature) ((features & (feature)) != 0U)
#define LAYERED(layer) ((variant >> first_layer & (layer)) != 0U)
#define KNOWN(fact) ((variant & (fact)) != 0U)
// A device that branches is given the feature whether or not it is needed, and then asks.
#define NEEDS(feature, test) (HAS(feature) && (!branches || (test)))

const uint no_index = 0xffffffffU;
const float pi = 3.14159265;

// DirectionalRecord in shader_data.hpp.
struct DirectionalRecord {
    vec3 to_light;
    float first_map;
    vec3 illuminance;
    float map_count;
    vec4 near_ends;
    vec4 far_ends;
};

// ViewBlock in shader_data.hpp.
layout(set = 0, binding = 0) uniform View {
    mat4 to_clip;
    mat4 from_clip;
    uint entry_offset;
    uint flat_indices;
    uint numbers_objects;
    float orthographic;
    vec3 forward;
    float exposure;
    vec3 zenith;
    float log2_clarity;
    vec3 horizon;
    float saturation;
    vec3 ground;
    float vignette;
    vec3 eye;
    float time;
    vec3 right;
    int earlier_view;
    vec3 up;
    float environment_scale;
    mat3 to_sky;
    vec2 pixel_size;
    vec2 shadow_texel;
    int first_directional;
    int directional_count;
    int light_grid;
    int grid_columns;
    float cells_per_pixel;
    int lights_everywhere;
    int lamp_list;
    int lamp_count;
    DirectionalRecord sun;
    uint whole_seconds;
    float part_second;
} view;

// The frame's tables, as vectors and as words.
layout(set = 0, binding = 2) uniform samplerBuffer vector_texels;
layout(set = 0, binding = 3) uniform usamplerBuffer word_texels;
layout(set = 0, binding = 6, std430) readonly buffer Vectors {
    vec4 stored_vectors[];
};
layout(set = 0, binding = 7, std430) readonly buffer Words {
    uint stored_words[];
};

vec4 table_vector(int index) {
    return texel_tables ? texelFetch(vector_texels, index) : stored_vectors[index];
}

uint table_word(int index) {
    return texel_tables ? texelFetch(word_texels, index).x : stored_words[index];
}

// For flow, motion.glsl deforms a vertex a second time, as it was in an earlier frame.
bool in_earlier_frame = false;
float earlier_frame_age = 0.0;

// The frame's simulation time, in seconds.
float time() {
    return view.time - earlier_frame_age;
}

// It is fract(hertz * time()), but as exact after years as at the start: the whole seconds are
// multiplied in fixed point, where whole cycles overflow and are gone. A slow rate has bits below
// that point, which add so little that a float's time will do for them.
float cycle(float hertz) {
    float rate = abs(hertz);
    float fixed_rate = fract(rate) * 4294967296.0;
    float turned = (float(uint(fixed_rate) * view.whole_seconds) + fract(fixed_rate) * view.time) / 4294967296.0;
    return fract(sign(hertz) * (turned + rate * (view.part_second - earlier_frame_age)));
}

float largest(vec3 v) {
    return max(max(abs(v.x), abs(v.y)), abs(v.z));
}

// Zero stays zero.
vec3 direction_of(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}

// The same for a product of lengths, whose square may be more or less than a float can hold.
vec3 direction_of_any(vec3 v) {
    return direction_of(v * (1.0 / max(largest(v), 1e-36)));
}

// It selects, and does not branch. Where a shader branches on uniforms alone, lavapipe 22.3 may
// compile it again for every draw, and never frees those copies.
vec3 toward_viewer(vec3 position) {
    bool is_parallel = KNOWN(usual_view) ? false : view.orthographic != 0.0;
    return direction_of(-mix(position, view.forward, bvec3(is_parallel)));
}

// The standard locations, from the pixel's corner.
vec2 sample_location(int index) {
    const vec2 two[2] = {{0.75, 0.75}, {0.25, 0.25}};
    const vec2 four[4] = {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};
    return sample_count == 4 ? four[index & 3] : sample_count == 2 ? two[index & 1] : vec2(0.5);
}

// The angle that one pixel spans, or with no perspective its width in metres.
float pixel_span() {
    // The part of this row that lies along the view's axis only moves the picture's centre.
    vec3 row = vec3(view.to_clip[0].y, view.to_clip[1].y, view.to_clip[2].y);
    return 2.0 * view.pixel_size.y / length(cross(row, view.forward));
}

vec3 unproject(vec2 pixel, float depth) {
    vec4 point = view.from_clip * vec4(pixel * view.pixel_size * 2.0 - 1.0, depth, 1.0);
    return point.xyz / point.w;
}

// The curve is a polynomial in the fourth root, which is within a hundredth of an 8-bit step, and
// costs a processor far less than a power.
vec3 srgb_from_linear(vec3 c) {
    vec3 root = sqrt(sqrt(c));
    vec3 curve = (((0.081323 * root - 0.335476) * root + 1.122652) * root + 0.196149) * root - 0.064614;
    return mix(curve, c * 12.92, lessThan(c, vec3(0.0031308)));
}

vec3 linear_from_srgb(vec3 c) {
    return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045)));
}
