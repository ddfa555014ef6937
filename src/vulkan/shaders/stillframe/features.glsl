// The bits of the specialisation constant `features`. This file is both GLSL and C++.

// The lowest bits say which of a material's texture slots are filled.
const uint texture_slots = 8U;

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

// The passes that finish a picture have no material, so they use the slots' bits.
const uint sky_behind = 1U << 0U;
const uint neutral_tones = 1U << 1U;
const uint filmic_tones = 1U << 2U;
const uint encodes_srgb = 1U << 3U;
const uint over_copy = 1U << 4U;
const uint depth_in_metres = 1U << 5U;
