// glTF's metallic-roughness material, for `pbr_layout`.

#define MORE_PARAMETERS
#include "pbr_base.glsl"

Mapping mapping_of(int slot) {
    return base_mapping_of(slot);
}

void surface(inout Surface s) {
    base_surface(s);
}
