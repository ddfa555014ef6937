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

// Passes that test against each other's depths must find the very same ones.
invariant gl_Position;

void project(vec3 position) {
    gl_Position = view.to_clip * vec4(position, 1.0);
    if (HAS(lines | points)) {
        // What lies in a face would fight with it, so its depth is that of a few pixels nearer.
        float lift = 4.0 * pixel_span() * gl_Position.w;
        vec4 nearer = view.to_clip * vec4(position - view.forward * lift, 1.0);
        float depth = nearer.z * gl_Position.w / max(nearer.w, 1e-30);
        gl_Position.z = gl_Position.z < gl_Position.w && nearer.w > 0.0 ? min(depth, gl_Position.w) : gl_Position.z;
    }
    if (HAS(points)) {
        gl_PointSize = 1.0;
    }
}
