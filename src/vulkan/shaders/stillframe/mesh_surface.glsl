// The surface of a mesh, under this fragment.

#define VARYING in
#include "varyings.glsl"

// The renderer sees which of the next four a material calls, and has only those varyings written.

vec2 uv() {
    return varying_uv;
}

vec4 values() {
    return varying_values;
}

vec3 mesh_position() {
    return varying_mesh_position;
}

vec2 slot_uv(int slot) {
#define UV_IF_IN(each) slot == each ? varying_uv_##each :
    return EACH_SLOT(UV_IF_IN) vec2(0.0);
}

vec2 pixel() {
    return gl_FragCoord.xy;
}

// At an edge a pixel's centre may lie outside the triangle, and so in another cell of an atlas. This
// moves coordinates to the middle of the covered samples, and a little farther from the others,
// since a sample may lie on the very edge.
vec2 within_triangle(vec2 coordinates) {
#ifndef SHADE_STAGE
    const int sample_count = 1;
#endif
    if (sample_count == 1) {
        return coordinates;
    }
    vec3 sum = vec3(0.0);
    for (int i = 0; i < sample_count; ++i) {
        sum += vec3(sample_location(i) - 0.5, 1.0) * float(gl_SampleMaskIn[0] >> i & 1);
    }
    vec2 offset = sum.xy * (1.1 / max(sum.z, 1.0));
    return coordinates + dFdx(coordinates) * offset.x + dFdy(coordinates) * offset.y;
}

#define SAMPLE_SLOT(image, slot) texture(image, within_triangle(slot_uv(slot)))

bool is_front() {
    return gl_FrontFacing;
}

float facing_sign() {
    return is_front() ? 1.0 : -1.0;
}

float mesh_scale() {
    return varying_scale;
}

// Tangent, bitangent and that normal, for a texture with those coordinates.
mat3 tangent_frame(vec3 normal, vec2 coordinates) {
    if (HAS(lines | points)) {
        return mat3(vec3(0.0), vec3(0.0), normal);
    }
    vec3 n = normal * facing_sign();
    mat3 frame = derivative_frame(n, dFdx(varying_position), dFdy(varying_position),
                                  dFdx(coordinates), dFdy(coordinates));
    if (HAS(reads_tangents) && (KNOWN(with_tangents) || varying_tangent.w != 0.0)) {
        vec3 t = direction_of(varying_tangent.xyz - n * dot(n, varying_tangent.xyz));
        frame = mat3(t, cross(n, t) * sign(varying_tangent.w), n);
    }
    return frame * facing_sign();
}

bool has_normal() {
    return KNOWN(with_normals) || dot(varying_normal, varying_normal) > 0.0;
}

Surface mesh_surface() {
    vec3 to_viewer = toward_viewer(varying_position);
    vec3 face = has_normal() ? direction_of(varying_normal) : to_viewer;
    vec3 normal = face;
    if (!HAS(lines | points)) {
        face = direction_of_any(cross(dFdy(varying_position), dFdx(varying_position)));
        face = dot(face, to_viewer) < 0.0 ? -face : face;
        normal = has_normal() ? normal * facing_sign() : face;
    }
    // Along an edge a pixel's centre may lie outside the triangle, where colours overshoot.
    return surface_at(varying_position, face, normal, max(varying_color, 0.0));
}
