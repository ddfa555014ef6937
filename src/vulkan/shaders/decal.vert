#version 450

#include "view.glsl"
#include "instance.glsl"

layout(location = 0) flat out mat3x4 to_box;

void main() {
    project(place(vertex_position));
    mat3 rows = inverse(mat3(placement_x.xyz, placement_y.xyz, placement_z.xyz));
    vec3 shift = -place(vec3(0.0)) * rows;
    to_box = mat3x4(vec4(rows[0], shift.x), vec4(rows[1], shift.y), vec4(rows[2], shift.z));
}
