// Morphing and skinning.

layout(location = 3) in uvec2 instance; // Its first joint and its first morph weight.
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
} mesh;

uint mesh_vertex() {
    return uint(gl_VertexIndex) - mesh.first_vertex;
}

vec3 displacement(uint at) {
    return vec3(mesh.data[at], mesh.data[at + 1], mesh.data[at + 2]);
}

void morph(inout vec3 position, inout vec3 normal, inout vec3 tangent) {
    if (!HAS(extras) || instance.y == no_index) {
        return;
    }
    for (uint target = 0; target < mesh.morph_targets; ++target) {
        float weight = uintBitsToFloat(table_word(int(instance.y + target)));
        if (weight != 0.0) {
            uint at = mesh.morphs_at +
                      (target * mesh.vertex_count + mesh_vertex()) * mesh.morph_vectors * 3;
            position += weight * displacement(at);
            if (mesh.morph_vectors > 1) {
                normal += weight * displacement(at + 3);
            }
            if (mesh.morph_vectors > 2) {
                tangent += weight * displacement(at + 6);
            }
        }
    }
}

vec4 palette_row(int index) {
    return texel_tables ? texelFetch(palette_texels, index) : stored_palettes[index];
}

// Its columns are the matrix's rows, so multiply from the left.
mat3x4 joint_matrix(uint joint) {
    int at = int(instance.x + joint) * 3;
    return mat3x4(palette_row(at), palette_row(at + 1), palette_row(at + 2));
}

mat3x4 skin_matrix() {
    if (instance.x == no_index) {
        return mat3x4(1.0);
    }
    mat3x4 sum = vertex_weights.x * joint_matrix(vertex_joints.x) +
                 vertex_weights.y * joint_matrix(vertex_joints.y) +
                 vertex_weights.z * joint_matrix(vertex_joints.z) +
                 vertex_weights.w * joint_matrix(vertex_joints.w);
    if (HAS(extras)) {
        for (uint i = 0; i < mesh.influences; ++i) {
            uint at = mesh.influences_at + (mesh_vertex() * mesh.influences + i) * 2;
            sum += mesh.data[at + 1] * joint_matrix(uint(mesh.data[at]));
        }
    }
    return sum;
}
