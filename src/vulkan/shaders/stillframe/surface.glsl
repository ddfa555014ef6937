// What a material's functions work on, in every stage.

// In the mesh's own space, after morphing and skinning.
struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 color;
    vec3 origin;   // Of the mesh, in the world.
    mat3 to_world; // For directions.
};

// What the `KHR_materials_` extensions add. Only the fields of the layers in `variant` are read.
struct Layers {
    float ior;
    float specular;
    vec3 specular_color;
    float clearcoat;
    float clearcoat_roughness;
    vec3 clearcoat_normal;
    vec3 sheen_color;
    float sheen_roughness;
    float iridescence;
    vec3 film_on_dielectric; // The Fresnel reflectance of each, toward the viewer.
    vec3 film_on_metal;
    float anisotropy;
    vec3 grain; // The direction in which it is rougher.
    float transmission;
    float thickness; // In metres.
    vec3 attenuation; // What is left after that thickness.
    float dispersion;
};

struct Surface {
    vec3 position;
    vec3 face;   // The normal of the triangle itself, on the viewer's side.
    vec3 normal; // The one that it is shaded with.
    vec4 base_color;
    float metallic;
    float roughness;
    float occlusion;
    vec3 emissive;
    float alpha_cutoff;
    bool unlit;
    Layers layers;
};

// A perfect mirror would show a punctual light as a point of no size.
const float least_roughness = 0.045;

// From a set of the mesh's coordinates to a texture's. PbrBlock::Mapping in pbr.hpp.
struct Mapping {
    vec4 matrix;
    vec4 offset;
};

// The material's file, or else material_end.glsl, defines these.
void surface(inout Surface s);
void displace(inout Vertex vertex);
void displace_within_bound(inout Vertex vertex);
Mapping mapping_of(int slot);
// What every tint is multiplied by. A vertex shader does that for less than a fragment shader.
vec4 tint_factor();

layout(push_constant) uniform Slots {
    uint filled;
} material_slots;

#define FILLED(slot) (((branches ? material_slots.filled : variant) & 1U << (slot)) != 0U)

mat2 mapping_matrix(Mapping mapping) {
    return mat2(mapping.matrix.xy, mapping.matrix.zw);
}

vec2 mapped_uv(Mapping mapping, vec2 coordinates) {
    return mapping_matrix(mapping) * coordinates + mapping.offset.xy;
}

vec3 world_position(Surface s) {
    return s.position + view.eye;
}

Surface surface_at(vec3 position, vec3 face, vec3 normal, vec4 tint) {
    Layers none;
    Surface s = Surface(position, face, normal, tint, 0.0, 1.0, 1.0, vec3(0.0), 0.5, false, none);
    surface(s);
    s.position = position;
    s.face = face;
    s.metallic = KNOWN(dull_surface) ? 0.0 : clamp(s.metallic, 0.0, 1.0);
    s.emissive = KNOWN(dull_surface) ? vec3(0.0) : s.emissive;
    s.unlit = KNOWN(known_unlit | known_lit) ? KNOWN(known_unlit) : s.unlit;
    s.roughness = clamp(s.roughness, least_roughness, 1.0);
    return s;
}

float schlick_weight(float cosine) {
    float m = 1.0 - min(abs(cosine), 1.0);
    return m * m * m * m * m;
}

// Head on, between two media whose indices of refraction are in that ratio.
float reflectance_of(float ratio) {
    return (ratio - 1.0) * (ratio - 1.0) / ((ratio + 1.0) * (ratio + 1.0));
}

bool is_hole(Surface s) {
    return HAS(masked) && s.base_color.a < s.alpha_cutoff;
}

// A normal map's texel, in the frame of tangent, bitangent and normal.
vec3 unpacked_normal(vec3 texel, float scale) {
    vec3 n = texel * 2.0 - 1.0;
    // A format with two channels gives a blue of zero, which no normal map has.
    n.z = texel.b == 0.0 ? sqrt(max(1.0 - dot(n.xy, n.xy), 0.0)) : n.z;
    return n * vec3(scale, scale, 1.0);
}

// Tangent and bitangent, from how position and coordinates change from pixel to pixel. A texture's
// v runs downwards, and a normal map's green upwards.
mat3 derivative_frame(vec3 n, vec3 dp_dx, vec3 dp_dy, vec2 duv_dx, vec2 duv_dy) {
    float turn = sign(duv_dx.x * duv_dy.y - duv_dy.x * duv_dx.y);
    vec3 along_u = (dp_dx * duv_dy.y - dp_dy * duv_dx.y) * turn;
    vec3 along_v = (dp_dy * duv_dx.x - dp_dx * duv_dy.x) * turn;
    vec3 t = direction_of_any(along_u - n * dot(n, along_u));
    vec3 b = cross(n, t);
    return mat3(t, dot(b, along_v) > 0.0 ? -b : b, n);
}
