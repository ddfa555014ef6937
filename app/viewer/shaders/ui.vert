#version 450

layout(push_constant) uniform Window {
    vec2 size;
} window;

layout(location = 0) in vec2 pixel;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;

layout(location = 0) out vec2 atlas_uv;
layout(location = 1) out vec4 ink;

void main() {
    gl_Position = vec4(2 * pixel / window.size - 1, 0, 1);
    atlas_uv = uv;
    ink = color;
}
