#version 450

#include "view.glsl"
#include "instance.glsl"
#include "deform.glsl"
#include "material.glsl"

#define VARYING out
#include "varyings.glsl"

layout(location = 7) in vec3 vertex_normal;
layout(location = 8) in vec4 vertex_tangent;
layout(location = 9) in vec2 vertex_uv;
layout(location = 10) in vec4 vertex_color;
layout(location = 11) in vec4 instance_tint;

vec2 coordinates(Mapping mapping) {
    uint set = uint(mapping.offset.z);
    vec2 uv = set == 0 ? vertex_uv : vec2(0.0);
    if (HAS(extras) && set != 0 && set <= mesh.uv_sets) {
        uint at = ((set - 1) * mesh.vertex_count + mesh_vertex()) * 2;
        uv = vec2(mesh.data[at], mesh.data[at + 1]);
    }
    return mapped(mapping, uv);
}

void map_textures() {
    if (FILLED(base_color_slot)) {
        base_color_uv = coordinates(material.mappings[base_color_slot]);
    }
    if (FILLED(metallic_roughness_slot)) {
        metallic_roughness_uv = coordinates(material.mappings[metallic_roughness_slot]);
    }
    if (FILLED(normal_slot)) {
        normal_uv = coordinates(material.mappings[normal_slot]);
    }
    if (FILLED(occlusion_slot)) {
        occlusion_uv = coordinates(material.mappings[occlusion_slot]);
    }
    if (FILLED(emissive_slot)) {
        emissive_uv = coordinates(material.mappings[emissive_slot]);
    }
}

void main() {
    vec3 p = vertex_position;
    vec3 n = vertex_normal;
    vec3 t = vertex_tangent.xyz;
    morph(p, n, t);

    mat3 rows = mat3(placement_x.xyz, placement_y.xyz, placement_z.xyz);
    if (HAS(skinned)) {
        mat3x4 skin = skin_matrix();
        p = vec4(p, 1.0) * skin;
        rows = mat3(skin) * rows;
    }
    position = place(p);
    project(position);

    // Cofactors turn normals as the inverse transpose does, and survive a scale of zero. They and
    // the determinant are powers of the scale, so that is divided out first.
    rows *= 1.0 / max(largest(max(max(abs(rows[0]), abs(rows[1])), abs(rows[2]))), 1e-36);
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    float handedness = dot(rows[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    normal = direction_of_any(n * cofactors) * handedness;
    if (FILLED(normal_slot)) {
        tangent = vec4(direction_of_any(t * rows), vertex_tangent.w * handedness);
    }
    color = vertex_color * instance_tint;
    instance_index = uint(gl_InstanceIndex);
    map_textures();
}
