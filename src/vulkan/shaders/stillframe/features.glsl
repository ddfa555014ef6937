// The bits of the specialisation constant `features`. This file is both GLSL and C++.

// The mesh.
const uint skinned = 1U << 8U;
const uint extras = 1U << 9U; // Morph targets, a fifth influence or a second UV set.
const uint lines = 1U << 10U;
const uint points = 1U << 11U;

// The material's `Surface`.
const uint masked = 1U << 12U;
const uint blended = 1U << 13U;
const uint premultiplied = 1U << 14U;
const uint additive = 1U << 15U;
const uint billboard = 1U << 16U;
const uint fogless = 1U << 17U;

// What its shader asks of the vertex stage.
const uint displaced = 1U << 18U;
const uint reads_tangents = 1U << 19U;
const uint reads_slot_uvs = 1U << 20U;
const uint reads_uv = 1U << 21U;
const uint reads_values = 1U << 22U;
const uint reads_mesh_position = 1U << 23U;

// The view.
const uint lit = 1U << 24U;
const uint shows_normals = 1U << 25U;
const uint directional_lights = 1U << 26U;
const uint cascades = 1U << 27U;
const uint local_lights = 1U << 28U;
const uint local_shadows = 1U << 29U;
const uint environment = 1U << 30U;

// What else a material is drawn for.
const uint marks_unlit = 1U << 31U;
const uint solid_only = 1U << 7U;
const uint finds_flow = 1U << 5U; // No material has `depth_in_metres`, whose bit this is too.
const uint lets_light_out = 1U << 4U; // Likewise with `over_copy`.
const float least_glow = 0.05F; // In cd/m². Less may be the noise in a texture's black.

// The passes that finish a picture. With `encodes_srgb`, a material finishes its own pixels.
const uint sky_behind = 1U << 0U;
const uint neutral_tones = 1U << 1U;
const uint filmic_tones = 1U << 2U;
const uint encodes_srgb = 1U << 3U;
const uint over_copy = 1U << 4U;
const uint depth_in_metres = 1U << 5U;
const uint spares_unlit = 1U << 6U;

// The second constant, `variant`, has one bit for each filled texture slot, and then the parameter
// `layers` of a layered material.
const uint texture_slots = 12U;
const uint first_layer = 16U;
const uint specular_layer = 1U << 0U; // Or an index of refraction.
const uint glossiness_layer = 1U << 1U;
const uint clearcoat_layer = 1U << 2U;
const uint sheen_layer = 1U << 3U;
const uint iridescence_layer = 1U << 4U;
const uint anisotropy_layer = 1U << 5U;
const uint transmission_layer = 1U << 6U;
const uint dispersion_layer = 1U << 7U;

// Its other bits are these. First, what a camera's pass finds as well as colour.
const uint finds_instance = 1U << 12U;
const uint finds_depth = 1U << 13U;
const uint finds_normal = 1U << 14U;
const uint lit_per_vertex = 1U << 15U;

// Then facts that spare a software device some work, and change no picture.
const uint with_normals = 1U << 24U;  // At every vertex of the mesh, as is the next.
const uint with_tangents = 1U << 25U;
const uint without_colors = 1U << 26U;
const uint known_unlit = 1U << 27U;   // This and the next two are of built-in materials.
const uint known_lit = 1U << 28U;
const uint dull_surface = 1U << 29U;  // It is not metal, and does not glow.
const uint usual_view = 1U << 30U;    // A clip w is metres ahead, and the sky is upright.
const uint single_sun = 1U << 31U;
