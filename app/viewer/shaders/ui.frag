#version 450

#include <stillframe/pass.glsl>

// Its alpha is the glyphs' coverage. Plain shapes sample a texel that is fully covered.
INPUT(0, atlas);

layout(location = 0) in vec2 atlas_uv;
layout(location = 1) in vec4 ink;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(ink.rgb, ink.a * textureLod(atlas, atlas_uv, 0).a);
}
