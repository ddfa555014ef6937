// How a vertex has moved since the frame that flow is measured from. It reads EarlierView and
// EarlierInstance of shader_data.hpp, and works with differences throughout, so that what has not
// moved has a flow of exactly zero.

mat3x4 table_rows(int index) {
    return mat3x4(table_vector(index), table_vector(index + 1), table_vector(index + 2));
}

// The bits of a small index would be a float that a device may flush to zero, so they have a bias.
uint index_from_float(float stored) {
    return floatBitsToUint(stored) - 0x40000000U;
}

const float no_path = 0.0;
const float deformed_path = 2.0;
const float unknown_path = 3.0;

// `in_mesh` is the deformed vertex, which `rows` and the instance's origin have put at `position`.
void write_clip_change(vec3 in_mesh, mat3 rows, vec3 position) {
    int camera = view.earlier_view;
    vec4 eye_and_age = table_vector(camera + 9);
    int instance = gl_InstanceIndex - int(index_from_float(table_vector(camera + 10).x));
    int record = camera + 11 + 5 * instance;

    mat3x4 placement = table_rows(record);
    vec3 travel = vec3(placement[0].w, placement[1].w, placement[2].w);
    mat3 earlier_rows = mat3(placement);
    if (HAS(billboard)) {
        earlier_rows = facing_view(earlier_rows, mat3(table_rows(camera + 6)));
    }
    vec4 pose = table_vector(record + 3);
    bool is_deformed = pose.z == deformed_path;
    uint stored_at = (index_from_float(pose.w) + uint(gl_VertexIndex)) * uint(is_deformed);

    in_earlier_frame = true;
    earlier_frame_position = mix(vertex_position, table_vector(int(stored_at)).xyz, bvec3(is_deformed));
    earlier_frame_age = eye_and_age.w;
    earlier_frame_values = table_vector(record + 4);
    vec4 tangent;
    mat3 turn;
    Vertex earlier = deformed_vertex(uvec2(index_from_float(pose.x), index_from_float(pose.y)), earlier_rows,
                                     placement_origin() - travel + eye_and_age.xyz, tangent, turn);
    in_earlier_frame = false;
    earlier_frame_age = 0.0;

    vec3 moved = (in_mesh - earlier.position) * earlier_rows + in_mesh * (rows - earlier_rows) + travel;
    vec3 change = vec4(position, 1.0) * table_rows(camera + 3) + vec4(moved, 0.0) * table_rows(camera);
    change = mix(vec3(0.0), change, bvec3(pose.z != no_path));
    // NaN need not survive interpolation, so what is unknown is said to have been far behind the camera.
    change = mix(change, vec3(0.0, 0.0, 1e20), bvec3(pose.z == unknown_path));
    varying_change_xy = change.xy;
    varying_change_w = change.z;
}
