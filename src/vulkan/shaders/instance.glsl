// The placement that every instanced draw streams in.

layout(location = 0) in vec4 placement_x;
layout(location = 1) in vec4 placement_y;
layout(location = 2) in vec4 placement_z;
layout(location = 4) in vec3 vertex_position;

vec3 place(vec3 point) {
    vec3 translation = vec3(placement_x.w, placement_y.w, placement_z.w);
    return point * mat3(placement_x.xyz, placement_y.xyz, placement_z.xyz) + translation;
}

void project(vec3 position) {
    gl_Position = view.to_clip * vec4(position, 1.0);
    if (HAS(points)) {
        gl_PointSize = 1.0;
    }
}
