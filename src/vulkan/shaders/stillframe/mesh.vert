// The one vertex stage of a material, so that its picture, its shadow and its picks agree.

#include "instance.glsl"
#include "deform.glsl"

#define VARYING out
#include "varyings.glsl"

layout(location = 7) in vec3 vertex_normal;
layout(location = 8) in vec4 vertex_tangent;
layout(location = 9) in vec2 vertex_uv;
layout(location = 10) in vec4 vertex_color;
layout(location = 11) in vec4 instance_tint;
layout(location = 12) in vec4 instance_values;

vec2 uv() {
    return vertex_uv;
}

vec4 earlier_frame_values = vec4(0.0);

vec4 values() {
    return mix(instance_values, earlier_frame_values, bvec4(in_earlier_frame));
}

vec3 earlier_frame_position = vec3(0.0);

vec3 mesh_position() {
    return mix(vertex_position, earlier_frame_position, bvec3(in_earlier_frame));
}

vec2 slot_uv(int slot) {
    Mapping mapping = mapping_of(slot);
    uint set = uint(mapping.offset.z);
    vec2 coordinates = set == 0 ? vertex_uv : vec2(0.0);
    if (HAS(extras) && set != 0 && set <= mesh_extras.uv_sets) {
        uint at = ((set - 1) * mesh_extras.vertex_count + mesh_vertex()) * 2;
        coordinates = vec2(mesh_extras.data[at], mesh_extras.data[at + 1]);
    }
    return mapped_uv(mapping, coordinates);
}

#define SAMPLE_SLOT(image, slot) textureLod(image, slot_uv(slot), 0.0)

// The surface function is compiled here too, and is called only under `lit_per_vertex`.
#define pixel() vec2(0.0)
#define is_front() true
#define mesh_scale() 1.0
#define tangent_frame(normal, coordinates) mat3(vec3(0.0), vec3(0.0), normal)
#define dFdx(value) (value)
#define dFdy(value) (value)
#define fwidth(value) (value)

// Turns a normal and a tangent by a matrix's rows. Cofactors turn normals as the inverse transpose
// does, and survive a scale of zero. They and the determinant are powers of the scale, so that is
// divided out first.
void turn_frame(mat3 rows, inout vec3 normal, inout vec4 tangent) {
    rows *= 1.0 / max(largest(max(max(abs(rows[0]), abs(rows[1])), abs(rows[2]))), 1e-36);
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    float handedness = dot(rows[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    normal = direction_of_any(normal * cofactors) * handedness;
    tangent = vec4(direction_of_any(tangent.xyz * rows), tangent.w * handedness);
}

// The same scale and handedness, along a view's own axes: right, up and back.
mat3 facing_view(mat3 rows, mat3 axes) {
    vec3 scale = sqrt(rows[0] * rows[0] + rows[1] * rows[1] + rows[2] * rows[2]);
    scale.x *= determinant(rows) < 0.0 ? -1.0 : 1.0;
    return transpose(mat3(axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z));
}

// The vertex in its mesh's space: morphed, skinned and displaced. `turn` is what its normal and
// tangent have yet to be turned by.
Vertex deformed_vertex(uvec2 pose, mat3 rows, vec3 origin, out vec4 tangent, out mat3 turn) {
    vec4 color = KNOWN(without_colors) ? vec4(1.0) : vertex_color;
    Vertex vertex = Vertex(mesh_position(), vertex_normal, color, origin, transpose(rows));
    tangent = vertex_tangent;
    turn = rows;
    morph(pose.y, vertex.position, vertex.normal, tangent.xyz);
    if (HAS(skinned)) {
        mat3x4 skin = skin_matrix(pose.x);
        vertex.position = vec4(vertex.position, 1.0) * skin;
        if (HAS(displaced)) {
            turn_frame(mat3(skin), vertex.normal, tangent);
        } else {
            turn = mat3(skin) * rows;
        }
    }
    if (HAS(displaced)) {
        displace_within_bound(vertex);
    }
    return vertex;
}

#include "motion.glsl"

// It is a stage of its own, so that other vertex shaders declare none of what lighting reads.
#ifdef LIGHTS_VERTICES
#include "lighting.glsl"

void write_vertex_light(Surface s) {
    // It never holds. It keeps the loops from resting on uniforms alone: see toward_viewer.
    is_helper = gl_VertexIndex < 0;
    s.normal = s.face;
    // Light is linear in the base colour but for rough metal, so the slope is taken near this one.
    vec3 v = toward_viewer(s.position);
    vec3 base = max(s.base_color.rgb, 0.25);
    s.emissive = COLOR_HOLDS_LIGHT ? s.emissive : vec3(0.0);
    s.base_color.rgb = COLOR_HOLDS_LIGHT ? s.base_color.rgb : base;
    vec4 whole = vec4(radiance(s).rgb, reflected(s, v, view.sun.to_light).r);
    if (COLOR_HOLDS_LIGHT) {
        varying_color.rgb = whole.rgb;
        return;
    }
    s.base_color.rgb = vec3(0.0);
    vec4 gloss = vec4(radiance(s).rgb, reflected(s, v, view.sun.to_light).r);
    varying_gain = (whole - gloss) / base.rgbr;
    varying_gloss = gloss;
}
#endif

// A software device pays for each varying that is written, whether or not it is read.
void write_varyings(vec3 position, vec3 normal, vec4 tangent, vec4 tint) {
    bool is_lit_here = KNOWN(lit_per_vertex) && KNOWN(known_lit);
    bool needs_normal = !(KNOWN(known_unlit) || is_lit_here) || HAS(shows_normals) || KNOWN(finds_normal);
    if (needs_normal) {
        varying_normal = normal;
    }
    if (needs_normal || (HAS(lit | marks_unlit) && !HAS(fogless)) || (is_lit_here && HAS(cascades)) ||
        (KNOWN(finds_depth) && !KNOWN(usual_view))) {
        varying_position = position;
    }
    if (KNOWN(finds_instance)) {
        varying_instance = uint(gl_InstanceIndex);
    }
    varying_color = tint;
    if (HAS(reads_tangents) && needs_normal) {
        varying_tangent = tangent;
    }
    if (HAS(reads_values)) {
        varying_values = instance_values;
    }
    if (HAS(reads_uv)) {
        varying_uv = vertex_uv;
    }
    if (HAS(reads_mesh_position)) {
        varying_mesh_position = vertex_position;
    }
#define WRITE_UV(slot) if (HAS(reads_slot_uvs) && FILLED(slot)) varying_uv_##slot = slot_uv(slot);
    EACH_SLOT(WRITE_UV)
}

void main() {
    mat3 rows = placement_rows();
    if (HAS(billboard)) {
        rows = facing_view(rows, mat3(view.right, view.up, -view.forward));
    }
    vec4 tangent;
    mat3 turn;
    Vertex vertex = deformed_vertex(instance_pose, rows, placement_origin() + view.eye, tangent, turn);
    vec3 position = vertex.position * rows + placement_origin();
    vec3 normal = vertex.normal;
    vec4 color = vertex.color;
    project(position);
    if (HAS(finds_flow)) {
        write_clip_change(vertex.position, rows, position);
    }

    if (LAYERED(transmission_layer)) {
        varying_scale = sqrt((dot(turn[0], turn[0]) + dot(turn[1], turn[1]) + dot(turn[2], turn[2])) / 3.0);
    }
    turn_frame(turn, normal, tangent);
    color *= instance_tint * tint_factor();
    write_varyings(position, normal, tangent, color);
#ifdef LIGHTS_VERTICES
    write_vertex_light(surface_at(position, normal, normal, max(color, 0.0)));
#endif
}
