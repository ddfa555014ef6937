#version 450
// Turns each entry into an InstanceRecord, relative to its view. frame_instances.cpp lays out what
// this reads. The store and the stream may be larger than a binding, so it sees a window of each.

#include "compute.glsl"

layout(set = 0, binding = 1, std430) readonly buffer Entries {
    uint entries[];
};
layout(set = 0, binding = 2, std430) readonly buffer Store {
    uvec4 store[];
};
layout(set = 0, binding = 3, std430) writeonly buffer Stream {
    uvec4 stream[];
};
layout(push_constant) uniform Expand {
    uint first; // Of the entries, and of the stream's window.
    uint count;
    uint store_first;
    uint store_count;
    uint blocks; // Among the words, as is the next.
    uint views;
    uint view_count;
    uint first_step; // Of the search for a view: a power of two, or zero.
} expand;

const uint view_size = 7;

// A double's bits, as three floats whose sum it is. Each has bits to spare, so the difference of
// two near doubles is exact, part by part.
vec3 parts_of(uvec2 bits) {
    uint exponent = clamp((bits.y >> 20) & 0x7ffU, 896U, 1150U) - 896U;
    float unit = uintBitsToFloat((bits.y & 0x80000000U) | (exponent << 23));
    precise vec3 shares = vec3((bits.y & 0xfffffU) | 0x100000U, bits.x >> 16, bits.x & 0xffffU) *
                          vec3(1.0 / 1048576.0, 1.0 / 68719476736.0, 1.0 / 4503599627370496.0);
    precise vec3 parts = shares * unit;
    return parts;
}

// That double, less the one in the words from `at` on.
uint difference(uvec2 bits, uint at) {
    precise vec3 parts = parts_of(bits) - parts_of(uvec2(words[at], words[at + 1]));
    precise float sum = (parts.x + parts.y) + parts.z;
    return floatBitsToUint(sum);
}

// Where the position of the view that has that entry lies among the words.
uint eye_of(uint entry) {
    uint view = 0;
    for (uint step = expand.first_step; step > 0; step >>= 1) {
        uint next = min(view + step, expand.view_count - 1);
        view = words[expand.views + view_size * next] <= entry ? next : view;
    }
    return expand.views + view_size * view + 1;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= expand.count) {
        return;
    }
    uint entry = entries[expand.first + index];
    uint block = words[expand.blocks + entry / 256];
    uint tinted = block & 1U;
    uint posed = (block >> 1) & 1U;
    uint valued = (block >> 2) & 1U;
    uint at = (block >> 3) + entry % 256 * (4 + tinted + posed + valued) - expand.store_first;
    if (at >= expand.store_count) {
        return;
    }

    // An InstancePlacement: three doubles, and then a matrix by columns.
    uvec4 a = store[at];
    uvec4 b = store[at + 1];
    uvec4 c = store[at + 2];
    uvec4 d = store[at + 3];
    vec4 tint = vec4(1.0);
    if (tinted != 0) {
        tint = clamp(uintBitsToFloat(store[at + 4]), 0.0, 65504.0);
    }
    uvec2 pose = uvec2(0xffffffffU);
    if (posed != 0) {
        pose = store[at + 4 + tinted].xy;
    }
    uvec4 values = uvec4(0);
    if (valued != 0) {
        values = store[at + 4 + tinted + posed];
    }

    uint eye = eye_of(expand.first + index);
    stream[5 * index] = uvec4(b.z, c.y, d.x, difference(a.xy, eye));
    stream[5 * index + 1] = uvec4(b.w, c.z, d.y, difference(a.zw, eye + 2));
    stream[5 * index + 2] = uvec4(c.x, c.w, d.z, difference(b.xy, eye + 4));
    stream[5 * index + 3] = uvec4(pose, packHalf2x16(tint.rg), packHalf2x16(tint.ba));
    stream[5 * index + 4] = values;
}
