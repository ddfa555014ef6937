// The bits of the one specialisation constant. This file is both GLSL and C++.

// The five lowest bits say which of the material's texture slots are filled.
const uint skinned = 1U << 5U;
const uint extras = 1U << 6U; // Morph targets, a fifth influence or a second UV set.
const uint masked = 1U << 7U;
const uint blended = 1U << 8U;
const uint lines = 1U << 9U;
const uint points = 1U << 10U;

const uint lit = 1U << 11U;
const uint shows_normals = 1U << 12U;
const uint directional_lights = 1U << 13U;
const uint cascades = 1U << 14U;
const uint local_lights = 1U << 15U;
const uint local_shadows = 1U << 16U;

const uint sky_behind = 1U << 17U;
const uint neutral_tones = 1U << 18U;
const uint filmic_tones = 1U << 19U;
const uint encodes_srgb = 1U << 20U;

const uint every_bit = (1U << 21U) - 1U;
