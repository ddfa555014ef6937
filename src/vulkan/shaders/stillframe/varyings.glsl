// From mesh.vert to the fragment stages. Define VARYING as `in` or `out` first.

layout(location = 0) VARYING vec3 varying_position;
layout(location = 1) VARYING vec3 varying_normal;
layout(location = 2) VARYING vec4 varying_color;
layout(location = 3) VARYING vec4 varying_tangent;
layout(location = 4) flat VARYING uint varying_instance;
layout(location = 5) flat VARYING vec4 varying_values;
layout(location = 6) VARYING vec2 varying_uv;
layout(location = 7) VARYING vec3 varying_mesh_position;
layout(location = 7, component = 3) VARYING float varying_scale;
// For flow: how much its clip x, y and w have grown. No whole location is left for them.
layout(location = 6, component = 2) VARYING vec2 varying_change_xy;
layout(location = 1, component = 3) VARYING float varying_change_w;

// Under `lit_per_vertex`, the light that leaves is the base colour times a gain, plus a gloss. A sun
// with shadows is kept apart, in the fourth numbers, as a share of its own light.
layout(location = 14) VARYING vec4 varying_gain;
layout(location = 15) VARYING vec4 varying_gloss;

// With nothing to vary across a triangle, `varying_color` holds that light itself.
#define COLOR_HOLDS_LIGHT                                                                          \
    (KNOWN(lit_per_vertex) && KNOWN(known_lit) && !KNOWN((1U << texture_slots) - 1U) && !HAS(cascades))

// They are not an array, since a driver leaves out only whole variables that are not written.
#define EACH_SLOT(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11)
#define DECLARE_UV(slot)                                                                           \
    layout(location = 8 + slot / 2, component = 2 * (slot % 2)) VARYING vec2 varying_uv_##slot;
EACH_SLOT(DECLARE_UV)
