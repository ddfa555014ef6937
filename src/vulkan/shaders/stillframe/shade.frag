// A material as a camera sees it.

#include "mesh_surface.glsl"
#include "lighting.glsl"

layout(location = 0) out vec4 scene_color;

void main() {
    Surface s = mesh_surface();
    if (is_hole(s)) {
        discard;
    }
    // With no normal a line or a point cannot be lit, but it still glows.
    if (HAS(lines | points) && HAS(lit) && !s.unlit && !has_normal()) {
        s.base_color.rgb += s.emissive * view.exposure;
        s.unlit = true;
    }
    scene_color = shade(s);
}
