// What is under each pixel, for picks and read-backs. Define FIRST_FINDING as a location first.

#include "flow.glsl"

layout(location = FIRST_FINDING) out uint found_instance;
layout(location = FIRST_FINDING + 1) out float found_depth;
layout(location = FIRST_FINDING + 2) out vec4 found_normal;
layout(location = FIRST_FINDING + 3) out vec2 found_flow;

// The renderer takes out the outputs that a pipeline does not find, and so they may only be written,
// and only whole.
void write_findings(Surface s) {
    if (KNOWN(finds_instance)) {
        uint entry = varying_instance - view.entry_offset;
        bool is_numbered = view.numbers_objects != 0;
        uint number = table_word(mix(0, int(view.flat_indices + entry), is_numbered));
        found_instance = mix(entry, number, is_numbered);
    }
    found_depth = KNOWN(usual_view) ? 1.0 / gl_FragCoord.w : dot(s.position, view.forward);
    found_normal = vec4(s.normal, 1.0);
    if (HAS(finds_flow)) {
        found_flow = flow_in_pixels(vec3(varying_change_xy, varying_change_w), 1.0 / gl_FragCoord.w);
    }
}
