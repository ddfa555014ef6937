#version 450

layout(location = 0) in vec2 position;
layout(location = 0) out vec4 color;

void main() {
    if (abs(length(position) - 0.25) > 0.02) {
        discard;
    }
    color = vec4(0, 1, 0, 1);
}
