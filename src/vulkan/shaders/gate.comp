#version 450
// Empties the indirect draws whose proxies were hidden.

layout(local_size_x = 64) in;

// Command in shader_data.hpp.
struct Command {
    uint index_count;
    uint instance_count;
    uint first_index;
    int vertex_offset;
    uint first_instance;
    uint query;
};

layout(set = 2, binding = 0, std430) buffer Commands {
    Command commands[];
};
layout(set = 2, binding = 2, std430) readonly buffer Results {
    uvec2 samples[];
};
layout(push_constant) uniform Gate {
    uint first;
    uint count;
} gate;

void main() {
    if (gl_GlobalInvocationID.x < gate.count) {
        uint index = gate.first + gl_GlobalInvocationID.x;
        uint query = commands[index].query;
        if (query != 0xffffffffU && samples[query] == uvec2(0)) {
            commands[index].instance_count = 0;
        }
    }
}
