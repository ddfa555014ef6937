#version 450

#include "view.glsl"
#include "mesh_surface.glsl"
#include "lighting.glsl"

layout(location = 0) out vec4 scene_color;

void main() {
    Surface s = mesh_surface();
    if (HAS(masked) && is_hole(s.base_color.a)) {
        discard;
    }
    bool unlit = material.unlit != 0;
    // With no normal a line or a point cannot be lit, but it still glows.
    if (HAS(lines | points) && HAS(lit) && !unlit && !has_normal()) {
        s.base_color.rgb += s.emissive * view.exposure;
        unlit = true;
    }
    scene_color = shade(s, unlit);
}
