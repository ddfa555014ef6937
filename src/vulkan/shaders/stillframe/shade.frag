// A material as a camera sees it.

#include "mesh_surface.glsl"
#include "lighting.glsl"

layout(location = 0) out vec4 scene_color;

void main() {
    Surface s = mesh_surface();
    if (is_hole(s)) {
        discard;
    }
    if (HAS(marks_unlit)) {
        // How much of the sample now has a colour that is to be shown as it is.
        float coverage = shade(s).a;
        scene_color = vec4(float(s.unlit) * coverage * clarity_at(s), 0.0, 0.0, coverage);
        return;
    }
    // With no normal a line or a point cannot be lit, but it still glows.
    if (HAS(lines | points) && takes_light(s) && !has_normal()) {
        s.base_color.rgb += s.emissive * view.exposure;
        s.unlit = true;
    }
    scene_color = shade(s);
}
