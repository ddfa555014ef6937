// The same with the `KHR_materials_` extensions, for `layered_pbr_layout`. What depends only on
// parameters is selected, and not branched on: see toward_viewer.

#define EACH_LAYER_SLOT(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6)
#define LAYER_MAPPING(n) MAPPING(layer_texture_##n);
#define MORE_PARAMETERS \
    int layers; \
    float ior; \
    float specular; \
    float glossiness; \
    vec3 specular_color; \
    float clearcoat; \
    vec3 sheen_color; \
    float sheen_roughness; \
    vec3 attenuation_color; \
    float inverse_attenuation_distance; \
    float clearcoat_roughness; \
    float clearcoat_normal_scale; \
    float iridescence; \
    float iridescence_ior; \
    float iridescence_thickness_minimum; \
    float iridescence_thickness_maximum; \
    float anisotropy; \
    float anisotropy_rotation; \
    float transmission; \
    float thickness; \
    float dispersion; \
    int specular_slot; \
    int specular_color_slot; \
    int clearcoat_slot; \
    int clearcoat_roughness_slot; \
    int clearcoat_normal_slot; \
    int sheen_color_slot; \
    int sheen_roughness_slot; \
    int iridescence_slot; \
    int iridescence_thickness_slot; \
    int anisotropy_slot; \
    int transmission_slot; \
    int thickness_slot; \
    int data_slots; \
    EACH_LAYER_SLOT(LAYER_MAPPING)
#include "pbr_base.glsl"
#include "thin_film.glsl"

#define DECLARE_LAYER_TEXTURE(n) TEXTURE(5 + n, layer_texture_##n);
EACH_LAYER_SLOT(DECLARE_LAYER_TEXTURE)

Mapping mapping_of(int slot) {
#define MAPPING_IF_IN(n) slot == 5 + n ? MAPPING_OF(layer_texture_##n) :
    return EACH_LAYER_SLOT(MAPPING_IF_IN) base_mapping_of(slot);
}

// The layers share their slots. Each is read once, and a layer takes the one that it names.
vec4 layer_texels[7];

vec4 layer_texel(int slot) {
#define TEXEL_IF_IN(n) FILLED(5 + n) && slot == n ? layer_texels[n] :
    return EACH_LAYER_SLOT(TEXEL_IF_IN) vec4(1.0);
}

// About that normal, for the texture in one of the layers' slots, or else for the normal map.
mat3 layer_frame(vec3 normal, int slot) {
#define UV_IF_IN_LAYER(n) FILLED(5 + n) && slot == n ? slot_uv(5 + n) :
    return tangent_frame(normal, EACH_LAYER_SLOT(UV_IF_IN_LAYER) FILLED(2) ? slot_uv(2) : uv());
}

void add_specular(inout Surface s) {
    vec4 texel = layer_texel(material.specular_color_slot);
    // The extension has an index of zero stand for an infinite one, which reflects all.
    bool is_infinite = LAYERED(glossiness_layer) || material.ior == 0.0;
    s.layers.ior = mix(max(material.ior, 1.0), 1e6, is_infinite);
    s.layers.specular = clamp(material.specular * layer_texel(material.specular_slot).a, 0.0, 1.0);
    s.layers.specular_color = material.specular_color * texel.rgb;
    if (LAYERED(glossiness_layer)) {
        s.metallic = 0.0;
        s.roughness = 1.0 - material.glossiness * texel.a;
    }
}

void add_clearcoat(inout Surface s, vec3 unmapped_normal) {
    float roughness = material.clearcoat_roughness * layer_texel(material.clearcoat_roughness_slot).g;
    int slot = material.clearcoat_normal_slot;
    vec3 mapped = layer_frame(unmapped_normal, slot) *
                  unpacked_normal(layer_texel(slot).xyz, material.clearcoat_normal_scale);
    s.layers.clearcoat = clamp(material.clearcoat * layer_texel(material.clearcoat_slot).r, 0.0, 1.0);
    s.layers.clearcoat_roughness = clamp(roughness, least_roughness, 1.0);
    s.layers.clearcoat_normal = mix(unmapped_normal, direction_of(mapped), bvec3(slot >= 0));
}

void add_sheen(inout Surface s) {
    float roughness = material.sheen_roughness * layer_texel(material.sheen_roughness_slot).a;
    s.layers.sheen_color = clamp(material.sheen_color * layer_texel(material.sheen_color_slot).rgb, 0.0, 1.0);
    s.layers.sheen_roughness = clamp(roughness, 0.1, 1.0);
}

void add_iridescence(inout Surface s) {
    float thickness = mix(material.iridescence_thickness_minimum, material.iridescence_thickness_maximum,
                          layer_texel(material.iridescence_thickness_slot).g);
    float factor = material.iridescence * layer_texel(material.iridescence_slot).r;
    float cosine = min(abs(dot(s.normal, toward_viewer(s.position))), 1.0);
    float ior = max(material.iridescence_ior, 1.0);
    vec3 dielectric = min(reflectance_of(s.layers.ior) * s.layers.specular_color, 1.0);
    s.layers.iridescence = clamp(factor, 0.0, 1.0) * float(thickness > 0.0);
    s.layers.film_on_dielectric = thin_film(ior, thickness, cosine, dielectric);
    s.layers.film_on_metal = thin_film(ior, thickness, cosine, s.base_color.rgb);
}

void add_anisotropy(inout Surface s, vec3 unmapped_normal) {
    int slot = material.anisotropy_slot;
    vec3 texel = mix(vec3(1.0, 0.5, 1.0), layer_texel(slot).rgb, bvec3(slot >= 0));
    vec2 turn = vec2(cos(material.anisotropy_rotation), sin(material.anisotropy_rotation));
    vec2 direction = mat2(turn, -turn.y, turn.x) * (texel.rg * 2.0 - 1.0);
    vec3 grain = layer_frame(unmapped_normal, FILLED(2) ? -1 : slot) * vec3(direction, 0.0);
    s.layers.grain = direction_of(grain - s.normal * dot(s.normal, grain));
    // A mesh with no coordinates has no grain to follow.
    bool has_grain = dot(s.layers.grain, s.layers.grain) > 0.5;
    s.layers.anisotropy = has_grain ? clamp(material.anisotropy * texel.b, 0.0, 1.0) : 0.0;
    s.layers.grain = has_grain ? s.layers.grain : direction_of(cross(s.normal, vec3(0.48, 0.6, 0.64)));
}

void add_transmission(inout Surface s) {
    float factor = material.transmission * layer_texel(material.transmission_slot).r;
    float thickness = max(material.thickness, 0.0) * layer_texel(material.thickness_slot).g * mesh_scale();
    s.layers.transmission = clamp(factor, 0.0, 1.0);
    s.layers.thickness = thickness;
    s.layers.attenuation = pow(clamp(material.attenuation_color, 1e-9, 1.0),
                               vec3(thickness * material.inverse_attenuation_distance));
    s.layers.dispersion = material.dispersion;
}

// The compiler drops what no layer of the pipeline reads.
void surface(inout Surface s) {
    vec3 unmapped_normal = s.normal;
    base_surface(s);
#define READ_LAYER_TEXTURE(n) layer_texels[n] = SAMPLE(layer_texture_##n);
    EACH_LAYER_SLOT(READ_LAYER_TEXTURE)
    add_specular(s);
    add_clearcoat(s, unmapped_normal);
    add_sheen(s);
    add_iridescence(s);
    add_anisotropy(s, unmapped_normal);
    add_transmission(s);
}
