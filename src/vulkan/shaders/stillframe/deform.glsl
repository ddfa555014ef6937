// Morphing and skinning.

layout(location = 3) in uvec2 instance_pose; // Its first joint and its first morph weight.
layout(location = 5) in uvec4 vertex_joints;
layout(location = 6) in vec4 vertex_weights;

layout(set = 0, binding = 1) uniform samplerBuffer palette_texels;
layout(set = 0, binding = 5, std430) readonly buffer Palettes {
    vec4 stored_palettes[];
};

// What does not fit a vertex of fixed size. ExtrasHeader in mesh_packing.hpp.
layout(set = 2, binding = 0, std430) readonly buffer Extras {
    uint first_vertex;
    uint vertex_count;
    uint uv_sets;
    uint influences;
    uint influences_at;
    uint morph_targets;
    uint morph_vectors;
    uint morphs_at;
    float data[];
} mesh_extras;

uint mesh_vertex() {
    return uint(gl_VertexIndex) - mesh_extras.first_vertex;
}

vec3 morph_vector(uint at) {
    return vec3(mesh_extras.data[at], mesh_extras.data[at + 1], mesh_extras.data[at + 2]);
}

void morph(uint first_weight, inout vec3 position, inout vec3 normal, inout vec3 tangent) {
    if (!HAS(extras) || first_weight == no_index) {
        return;
    }
    for (uint target = 0; target < mesh_extras.morph_targets; ++target) {
        float weight = uintBitsToFloat(table_word(int(first_weight + target)));
        if (weight != 0.0) {
            uint vertex = target * mesh_extras.vertex_count + mesh_vertex();
            uint at = mesh_extras.morphs_at + vertex * mesh_extras.morph_vectors * 3;
            position += weight * morph_vector(at);
            if (mesh_extras.morph_vectors > 1) {
                normal += weight * morph_vector(at + 3);
            }
            if (mesh_extras.morph_vectors > 2) {
                tangent += weight * morph_vector(at + 6);
            }
        }
    }
}

// An earlier frame's palettes are among the vectors.
vec4 palette_row(uint first_joint, int row) {
    if (in_earlier_frame) {
        return table_vector(int(first_joint) + row);
    }
    int index = int(first_joint) * 3 + row;
    return texel_tables ? texelFetch(palette_texels, index) : stored_palettes[index];
}

// Its columns are the matrix's rows, so multiply from the left.
mat3x4 joint_matrix(uint first, uint joint) {
    int at = int(joint) * 3;
    return mat3x4(palette_row(first, at), palette_row(first, at + 1), palette_row(first, at + 2));
}

mat3x4 skin_matrix(uint first) {
    if (first == no_index) {
        return mat3x4(1.0);
    }
    mat3x4 sum = vertex_weights.x * joint_matrix(first, vertex_joints.x) +
                 vertex_weights.y * joint_matrix(first, vertex_joints.y) +
                 vertex_weights.z * joint_matrix(first, vertex_joints.z) +
                 vertex_weights.w * joint_matrix(first, vertex_joints.w);
    if (HAS(extras)) {
        for (uint i = 0; i < mesh_extras.influences; ++i) {
            uint at = mesh_extras.influences_at + (mesh_vertex() * mesh_extras.influences + i) * 2;
            sum += mesh_extras.data[at + 1] * joint_matrix(first, uint(mesh_extras.data[at]));
        }
    }
    return sum;
}
