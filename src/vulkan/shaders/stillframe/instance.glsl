// The placement that every instanced draw streams in.

layout(location = 0) in vec4 placement_x;
layout(location = 1) in vec4 placement_y;
layout(location = 2) in vec4 placement_z;
layout(location = 4) in vec3 vertex_position;

mat3 placement_rows() {
    return mat3(placement_x.xyz, placement_y.xyz, placement_z.xyz);
}

vec3 placement_origin() {
    return vec3(placement_x.w, placement_y.w, placement_z.w);
}

vec3 place(vec3 point) {
    return point * placement_rows() + placement_origin();
}

void project(vec3 position) {
    gl_Position = view.to_clip * vec4(position, 1.0);
    if (HAS(points)) {
        gl_PointSize = 1.0;
    }
}
