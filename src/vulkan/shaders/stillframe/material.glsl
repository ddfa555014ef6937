// What comes before a material's own file: the stage that is being compiled, and all that the file
// may use. With the library's code first, a clash of names is reported at the file's own line.

#include "private_names.glsl"
#include "view.glsl"
#include "surface.glsl"

#if defined(MESH_STAGE)
#include "mesh.vert"
#elif defined(SHADE_STAGE)
#include "shade.frag"
#elif defined(INSPECT_STAGE)
#include "inspect.frag"
#elif defined(CUTOUT_STAGE)
#include "cutout.frag"
#else
#include "decal.frag"
#endif
#include "private_names.glsl"

// material_program.cpp reads these declarations, and the two kinds of constant, from the SPIR-V.
#define PARAMETERS layout(set = 1, binding = 0, std140) uniform Parameters
#define SLOT(slot, name, kind)                                                                     \
    layout(set = 1, binding = 1 + (slot)) uniform sampler2D name;                                  \
    layout(constant_id = 16 + (slot)) const int name##_kind = kind;                                \
    const int name##_slot = slot
#define TEXTURE(slot, name) SLOT(slot, name, 0)
#define DATA_TEXTURE(slot, name) SLOT(slot, name, 1)
#define NORMAL_TEXTURE(slot, name) SLOT(slot, name, 2)

#define HAS_TEXTURE(name) FILLED(name##_slot)
#define SAMPLE(name) (HAS_TEXTURE(name) ? SAMPLE_SLOT(name, name##_slot) : vec4(1.0))
#define MAPPED_NORMAL(s, name, scale)                                                              \
    (HAS_TEXTURE(name)                                                                             \
         ? direction_of(tangent_frame((s).normal, slot_uv(name##_slot)) *                          \
                        unpacked_normal(SAMPLE_SLOT(name, name##_slot).xyz, scale))                \
         : (s).normal)

// Defining the function also states its bound, so that one cannot be had without the other.
#define displace(vertex)                                                                           \
    displace(vertex);                                                                              \
    layout(constant_id = 15) const float greatest_displacement = float(MAX_DISPLACEMENT);         \
    void displace(vertex)

// A shadow could not know of such a hole.
#define discard use_AlphaMode_Mask_and_a_low_alpha_instead_of_discard
