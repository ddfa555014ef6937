// Runs on the far faces of a decal's box, and paints whatever the depth image shows inside it.

#include "pass_input.glsl"
#include "shading.glsl"

layout(location = 0) flat in mat3x4 to_box;
layout(location = 0) out vec4 scene_color;

// Neighbouring fragments may lie on other surfaces, so the gradients are worked out by hand.
struct DecalPoint {
    vec3 in_box;
    vec3 dp_dx;
    vec3 dp_dy;
    vec2 uv_dx;
    vec2 uv_dy;
} decal_point;

const vec2 decal_flip = vec2(1.0, -1.0);

vec2 uv() {
    return decal_point.in_box.xy * decal_flip + 0.5;
}

vec4 values() {
    return vec4(0.0);
}

vec3 mesh_position() {
    return decal_point.in_box;
}

vec2 pixel() {
    return gl_FragCoord.xy;
}

#define SAMPLE_SLOT(image, slot)                                                                   \
    textureGrad(image, slot_uv(slot),                                                              \
                mapping_matrix(mapping_of(slot)) * decal_point.uv_dx,                              \
                mapping_matrix(mapping_of(slot)) * decal_point.uv_dy)

vec2 slot_uv(int slot) {
    return mapped_uv(mapping_of(slot), uv());
}

bool is_front() {
    return true;
}

float mesh_scale() {
    return 1.0;
}

mat3 tangent_frame(vec3 normal, vec2 coordinates) {
    return derivative_frame(normal, decal_point.dp_dx, decal_point.dp_dy, decal_point.uv_dx,
                            decal_point.uv_dy);
}

vec4 light_from(Surface s) {
    return radiance(s);
}

float depth_at(ivec2 pixel, int index) {
    ivec2 last = ivec2(1.0 / view.pixel_size + 0.5) - 1;
    bool in_view = clamp(pixel, ivec2(0), last) == pixel;
    return in_view ? input_sample(pixel, index).x : 4.0;
}

// From one pixel to the next along the surface. Of the two neighbours, the one that is nearer in
// depth is the less likely to lie across an edge.
vec3 surface_step(ivec2 pixel, ivec2 along, int index, vec3 seen) {
    float ahead = depth_at(pixel + along, index) - seen.z;
    float behind = seen.z - depth_at(pixel - along, index);
    float change = abs(ahead) < abs(behind) ? ahead : behind;
    return unproject(seen.xy + vec2(along), seen.z + change) - unproject(seen.xy, seen.z);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int covered = 0;
    int shaded = 0;
    vec3 seen = vec3(0.0);
    for (int i = 0; i < sample_count; ++i) {
        vec3 found = vec3(vec2(pixel) + sample_location(i), input_sample(pixel, i).x);
        vec3 in_box = vec4(unproject(found.xy, found.z), 1.0) * to_box;
        if (found.z > 0.0 && all(lessThanEqual(abs(in_box), vec3(0.5)))) {
            covered |= 1 << i;
            shaded = i;
            seen = found;
        }
    }

    // Nothing is discarded until the surface function has run, since it may take derivatives.
    vec3 position = unproject(seen.xy, seen.z);
    vec3 dp_dx = surface_step(pixel, ivec2(1, 0), shaded, seen);
    vec3 dp_dy = surface_step(pixel, ivec2(0, 1), shaded, seen);
    vec3 face = direction_of_any(cross(dp_dy, dp_dx));
    face = dot(face, toward_viewer(position)) < 0.0 ? -face : face;

    decal_point = DecalPoint(vec4(position, 1.0) * to_box, dp_dx, dp_dy,
                             (vec4(dp_dx, 0.0) * to_box).xy * decal_flip,
                             (vec4(dp_dy, 0.0) * to_box).xy * decal_flip);
    Surface s = surface_at(position, face, face, tint_factor());

    // A surface that runs along the projection, or faces away from it, would get only a smear.
    bool faces_projector = dot(face, direction_of(to_box[2].xyz)) > 0.1;
    if (covered == 0 || !faces_projector || is_hole(s)) {
        discard;
    }
    scene_color = shade(s);
    gl_SampleMask[0] = covered;
}
