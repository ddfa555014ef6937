#version 450
// A shadow caster with holes. A blended one casts where it is more solid than clear.

#include "view.glsl"
#include "mesh_surface.glsl"

void main() {
    float alpha = base_color_of(vertex_tint()).a;
    if (HAS(masked) ? is_hole(alpha) : alpha < 0.5) {
        discard;
    }
}
