// PbrBlock in pbr.hpp.

const int base_color_slot = 0;
const int metallic_roughness_slot = 1;
const int normal_slot = 2;
const int occlusion_slot = 3;
const int emissive_slot = 4;

#define FILLED(slot) HAS(1U << (slot))

struct Mapping {
    vec4 matrix;
    vec4 offset;
};

layout(set = 1, binding = 0) uniform Material {
    vec4 base_color;
    vec3 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    int unlit;
    Mapping mappings[5];
} material;

mat2 mapping_matrix(Mapping mapping) {
    return mat2(mapping.matrix.xy, mapping.matrix.zw);
}

vec2 mapped(Mapping mapping, vec2 uv) {
    return mapping_matrix(mapping) * uv + mapping.offset.xy;
}
