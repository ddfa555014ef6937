// What the two built-in materials share. Their parameters and textures are those of their layouts.

#define MAPPING(name) vec4 name##_matrix; vec4 name##_offset
#define MAPPING_OF(name) Mapping(material.name##_matrix, material.name##_offset)
#define MAPS_TEXTURES
#define TINT_FACTOR material.base_color.rgb

PARAMETERS {
    vec4 base_color;
    vec3 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    int unlit;
    MAPPING(base_color_texture);
    MAPPING(metallic_roughness_texture);
    MAPPING(normal_texture);
    MAPPING(occlusion_texture);
    MAPPING(emissive_texture);
    MORE_PARAMETERS
} material;

TEXTURE(0, base_color_texture);
DATA_TEXTURE(1, metallic_roughness_texture);
NORMAL_TEXTURE(2, normal_texture);
DATA_TEXTURE(3, occlusion_texture);
TEXTURE(4, emissive_texture);

Mapping base_mapping_of(int slot) {
    return slot == 0   ? MAPPING_OF(base_color_texture)
           : slot == 1 ? MAPPING_OF(metallic_roughness_texture)
           : slot == 2 ? MAPPING_OF(normal_texture)
           : slot == 3 ? MAPPING_OF(occlusion_texture)
                       : MAPPING_OF(emissive_texture);
}

void base_surface(inout Surface s) {
    s.base_color *= vec4(vec3(1.0), material.base_color.a) * SAMPLE(base_color_texture);
    s.normal = MAPPED_NORMAL(s, normal_texture, material.normal_scale);
    vec4 metallic_roughness = SAMPLE(metallic_roughness_texture);
    s.metallic = material.metallic * metallic_roughness.b;
    s.roughness = material.roughness * metallic_roughness.g;
    s.occlusion = 1.0 + material.occlusion_strength * (SAMPLE(occlusion_texture).r - 1.0);
    s.emissive = material.emissive * SAMPLE(emissive_texture).rgb;
    s.alpha_cutoff = material.alpha_cutoff;
    s.unlit = material.unlit != 0;
}
