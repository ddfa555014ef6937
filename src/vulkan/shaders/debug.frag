#version 450

layout(location = 0) flat in vec4 color;
layout(location = 0) out vec4 scene_color;

void main() {
    scene_color = vec4(color.rgb * color.a, color.a);
}
