// What is under each pixel, for picks and read-backs.

#include "mesh_surface.glsl"

layout(location = 0) out uint found_instance;
layout(location = 1) out float found_depth;
layout(location = 2) out vec4 found_normal;

void main() {
    Surface s = mesh_surface();
    if (is_hole(s) || (HAS(blended) && s.base_color.a < 1.0 / 255.0)) {
        discard;
    }
    uint entry = varying_instance - view.entry_offset;
    found_instance = entry;
    if (view.numbers_objects != 0) {
        found_instance = table_word(int(view.flat_indices + entry));
    }
    found_depth = dot(s.position, view.forward);
    found_normal = vec4(s.normal, 1.0);
}
