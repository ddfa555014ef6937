#version 450
// The sky behind a scene whose materials have finished their own pixels.

#include <stillframe/view.glsl>
#include <stillframe/tones.glsl>
#include "background.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 picture;

void main() {
    picture = vec4(srgb_from_linear(through_tone_curve(sky_at(gl_FragCoord.xy))), 1.0);
}
