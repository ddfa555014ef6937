// What every compute shader has. Its inputs are bindings 1 and 2, and its output is binding 3.

layout(local_size_x = 64) in; // compute_group_size in shader_data.hpp.

layout(set = 0, binding = 0, std430) readonly buffer Words {
    uint words[];
};
