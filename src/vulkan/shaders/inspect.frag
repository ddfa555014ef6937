#version 450
// What is under each pixel, for picks and read-backs.

#include "view.glsl"
#include "mesh_surface.glsl"

layout(location = 0) out uint found_instance;
layout(location = 1) out float found_depth;
layout(location = 2) out vec4 found_normal;

void main() {
    Surface s = mesh_surface();
    if (HAS(masked) && is_hole(s.base_color.a)) {
        discard;
    }
    if (HAS(blended) && s.base_color.a < 1.0 / 255.0) {
        discard;
    }
    found_instance = instance_index;
    found_depth = dot(position, view.forward);
    found_normal = vec4(s.normal, 1.0);
}
