// A material at one point. Define SAMPLE(image, slot, coordinates) first.

layout(set = 1, binding = 1) uniform sampler2D base_color_image;
layout(set = 1, binding = 2) uniform sampler2D metallic_roughness_image;
layout(set = 1, binding = 3) uniform sampler2D normal_image;
layout(set = 1, binding = 4) uniform sampler2D occlusion_image;
layout(set = 1, binding = 5) uniform sampler2D emissive_image;

struct Surface {
    vec3 position;
    vec3 face;   // The normal of the triangle itself, on the viewer's side.
    vec3 normal; // The one that it is shaded with.
    vec4 base_color;
    float metallic;
    float roughness;
    float occlusion;
    vec3 emissive;
};

vec4 base_color_of(vec4 tint) {
    vec4 result = material.base_color * tint;
    if (FILLED(base_color_slot)) {
        result *= SAMPLE(base_color_image, base_color_slot, base_color_uv);
    }
    return result;
}

bool is_hole(float alpha) {
    return alpha < material.alpha_cutoff;
}

// In the frame of tangent, bitangent and normal.
vec3 mapped_normal() {
    vec3 n = SAMPLE(normal_image, normal_slot, normal_uv).xyz * 2.0 - 1.0;
    return vec3(n.xy * material.normal_scale, n.z);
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

Surface surface_at(vec3 point, vec3 face, vec3 shading_normal, vec4 tint) {
    Surface s = Surface(point, face, shading_normal, base_color_of(tint), material.metallic,
                        material.roughness, 1.0, material.emissive);
    if (FILLED(metallic_roughness_slot)) {
        vec4 texel =
            SAMPLE(metallic_roughness_image, metallic_roughness_slot, metallic_roughness_uv);
        s.roughness *= texel.g;
        s.metallic *= texel.b;
    }
    if (FILLED(occlusion_slot)) {
        float open = SAMPLE(occlusion_image, occlusion_slot, occlusion_uv).r;
        s.occlusion = mix(1.0, open, material.occlusion_strength);
    }
    if (FILLED(emissive_slot)) {
        s.emissive *= SAMPLE(emissive_image, emissive_slot, emissive_uv).rgb;
    }
    s.metallic = clamp(s.metallic, 0.0, 1.0);
    // A perfect mirror would show a punctual light as a point of no size.
    s.roughness = clamp(s.roughness, 0.045, 1.0);
    return s;
}
