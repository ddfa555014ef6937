#version 450

// The glyphs' coverage. Plain shapes sample a texel that is fully covered.
layout(binding = 0) uniform sampler2D atlas;

layout(location = 0) in vec2 atlas_uv;
layout(location = 1) in vec4 ink;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(ink.rgb, ink.a * texture(atlas, atlas_uv).r);
}
