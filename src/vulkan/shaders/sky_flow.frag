#version 450
// The flow of what is infinitely far away.

#include <stillframe/view.glsl>
#include <stillframe/flow.glsl>

layout(push_constant) uniform Sky {
    mat3 change; // From a point of the screen to how much its clip x, y and w have grown.
} sky;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec2 flow;

void main() {
    flow = flow_in_pixels(sky.change * vec3(uv * 2.0 - 1.0, 1.0), 1.0);
}
