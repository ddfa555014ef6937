// What a material's functions work on, in every stage.

// In the mesh's own space, after morphing and skinning.
struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 color;
    vec3 origin;   // Of the mesh, in the world.
    mat3 to_world; // For directions.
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
};

// From a set of the mesh's coordinates to a texture's. PbrBlock::Mapping in pbr.hpp.
struct Mapping {
    vec4 matrix;
    vec4 offset;
};

// The material's file, or else material_end.glsl, defines these.
void surface(inout Surface s);
void displace_within_bound(inout Vertex vertex);
Mapping mapping_of(int slot);

layout(push_constant) uniform Slots {
    uint filled;
} material_slots;

#define FILLED(slot) (branches ? (material_slots.filled & 1U << (slot)) != 0U : HAS(1U << (slot)))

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
    Surface s = Surface(position, face, normal, tint, 0.0, 1.0, 1.0, vec3(0.0), 0.5, false);
    surface(s);
    s.position = position;
    s.face = face;
    s.metallic = clamp(s.metallic, 0.0, 1.0);
    // A perfect mirror would show a punctual light as a point of no size.
    s.roughness = clamp(s.roughness, 0.045, 1.0);
    return s;
}

bool is_hole(Surface s) {
    return HAS(masked) && s.base_color.a < s.alpha_cutoff;
}

// A normal map's texel, in the frame of tangent, bitangent and normal.
vec3 unpacked_normal(vec3 texel, float scale) {
    return (texel * 2.0 - 1.0) * vec3(scale, scale, 1.0);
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
