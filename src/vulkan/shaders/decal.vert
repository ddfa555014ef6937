#version 450

#include <stillframe/view.glsl>
#include <stillframe/instance.glsl>

layout(location = 0) flat out mat3x4 to_box;

void main() {
    project(place(vertex_position));
    mat3 rows = inverse(placement_rows());
    vec3 shift = -placement_origin() * rows;
    to_box = mat3x4(vec4(rows[0], shift.x), vec4(rows[1], shift.y), vec4(rows[2], shift.z));
}
