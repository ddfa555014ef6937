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
    scene_color = shade(s, material.unlit != 0 || (HAS(lines | points) && !has_normal()));
}
