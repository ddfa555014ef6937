// A shadow caster with holes. A blended one casts where it is more solid than clear.

#include "mesh_surface.glsl"

void main() {
    Surface s = mesh_surface();
    if (HAS(masked) ? is_hole(s) : s.base_color.a < 0.5) {
        discard;
    }
}
