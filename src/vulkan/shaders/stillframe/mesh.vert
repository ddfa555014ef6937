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

vec4 values() {
    return instance_values;
}

vec3 mesh_position() {
    return vertex_position;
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

// The surface function is compiled here too, though never called.
#define pixel() vec2(0.0)
#define is_front() true
#define mesh_scale() 1.0
#define tangent_frame(normal, coordinates) mat3(1.0)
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

// The same scale and handedness, along the view's own axes.
mat3 facing_view(mat3 rows) {
    vec3 scale = sqrt(rows[0] * rows[0] + rows[1] * rows[1] + rows[2] * rows[2]);
    scale.x *= determinant(rows) < 0.0 ? -1.0 : 1.0;
    return transpose(mat3(view.right * scale.x, view.up * scale.y, -view.forward * scale.z));
}

void write_optional_varyings(vec4 tangent) {
    if (HAS(reads_tangents)) {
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
    vec3 position = vertex_position;
    vec3 normal = vertex_normal;
    vec4 tangent = vertex_tangent;
    vec4 color = vertex_color;
    morph(position, normal, tangent.xyz);

    mat3 rows = placement_rows();
    if (HAS(billboard)) {
        rows = facing_view(rows);
    }
    mat3 turn = rows;
    if (HAS(skinned)) {
        mat3x4 skin = skin_matrix();
        position = vec4(position, 1.0) * skin;
        if (HAS(displaced)) {
            turn_frame(mat3(skin), normal, tangent);
        } else {
            turn = mat3(skin) * rows;
        }
    }
    if (HAS(displaced)) {
        Vertex vertex =
            Vertex(position, normal, color, placement_origin() + view.eye, transpose(rows));
        displace_within_bound(vertex);
        position = vertex.position;
        normal = vertex.normal;
        color = vertex.color;
    }
    varying_position = position * rows + placement_origin();
    project(varying_position);

    if (LAYERED(transmission_layer)) {
        varying_scale = sqrt((dot(turn[0], turn[0]) + dot(turn[1], turn[1]) + dot(turn[2], turn[2])) / 3.0);
    }
    turn_frame(turn, normal, tangent);
    varying_normal = normal;
    varying_color = color * instance_tint;
    varying_instance = uint(gl_InstanceIndex);
    write_optional_varyings(tangent);
}
