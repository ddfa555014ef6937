// A material as picks and read-backs see it, in a pass of their own.

#define FIRST_FINDING 0
#include "mesh_surface.glsl"
#include "findings.glsl"

void main() {
    Surface s = mesh_surface();
    if (is_hole(s) || (HAS(blended) && s.base_color.a < 1.0 / 255.0)) {
        discard;
    }
    write_findings(s);
}
