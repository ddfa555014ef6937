#version 450
// Makes the indirect commands of a camera's deferred draws, empty where the proxy was hidden.

#include "compute.glsl"

// GatedDraw in shader_data.hpp.
struct Draw {
    uint geometry;
    uint first_instance;
    uint count_and_test;
};

// VkDrawIndexedIndirectCommand.
struct Command {
    uint index_count;
    uint instance_count;
    uint first_index;
    uint vertex_offset;
    uint first_instance;
};

layout(set = 0, binding = 1, std430) readonly buffer Draws {
    Draw draws[];
};
layout(set = 0, binding = 2, std430) readonly buffer Results {
    uvec2 samples[];
};
layout(set = 0, binding = 3, std430) writeonly buffer Commands {
    Command commands[];
};
layout(push_constant) uniform Gate {
    uint first;
    uint count;
    uint first_query;
} gate;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= gate.count) {
        return;
    }
    Draw draw = draws[gate.first + index];
    uint count = draw.count_and_test & 0xffffU;
    uint test = draw.count_and_test >> 16;
    if (test != 0xffffU && samples[gate.first_query + test] == uvec2(0)) {
        count = 0;
    }
    commands[index] = Command(words[draw.geometry], count, words[draw.geometry + 1],
                              words[draw.geometry + 2], draw.first_instance);
}
