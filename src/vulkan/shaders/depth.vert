#version 450
// Positions alone: shadow casters with no holes, and occlusion proxies.

#include <stillframe/view.glsl>
#include <stillframe/instance.glsl>
#include <stillframe/deform.glsl>

void main() {
    vec3 position = vertex_position;
    vec3 normal = vec3(0.0);
    vec3 tangent = vec3(0.0);
    morph(instance_pose.y, position, normal, tangent);
    if (HAS(skinned)) {
        position = vec4(position, 1.0) * skin_matrix(instance_pose.x);
    }
    project(place(position));
}
