#version 450

#include <stillframe/view.glsl>
#include <stillframe/instance.glsl>

layout(location = 11) in vec4 instance_color;
layout(location = 0) flat out vec4 color;

void main() {
    project(place(vertex_position));
    color = instance_color;
}
