// The surface of a mesh, under this fragment.

#include "material.glsl"

#define VARYING in
#include "varyings.glsl"

#define SAMPLE(image, slot, coordinates) texture(image, coordinates)
#include "surface.glsl"

// Along an edge a pixel's centre may lie outside the triangle, where colours overshoot.
vec4 vertex_tint() {
    return max(color, 0.0);
}

bool has_normal() {
    return dot(normal, normal) > 0.0;
}

Surface mesh_surface() {
    if (HAS(lines | points)) {
        vec3 n = has_normal() ? direction_of(normal) : toward_viewer(position);
        return surface_at(position, n, n, vertex_tint());
    }
    vec3 dp_dx = dFdx(position);
    vec3 dp_dy = dFdy(position);
    vec3 face = direction_of_any(cross(dp_dy, dp_dx));
    face = dot(face, toward_viewer(position)) < 0.0 ? -face : face;

    float side = gl_FrontFacing ? 1.0 : -1.0;
    vec3 n = has_normal() ? direction_of(normal) : face * side;
    if (FILLED(normal_slot)) {
        mat3 frame = derivative_frame(n, dp_dx, dp_dy, dFdx(normal_uv), dFdy(normal_uv));
        if (tangent.w != 0.0) {
            vec3 t = direction_of(tangent.xyz - n * dot(n, tangent.xyz));
            frame = mat3(t, cross(n, t) * sign(tangent.w), n);
        }
        n = direction_of(frame * mapped_normal());
    }
    return surface_at(position, face, n * side, vertex_tint());
}
