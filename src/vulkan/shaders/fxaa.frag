#version 450
// After Lottes's FXAA: finds how far along a stair-step of an edge this pixel lies, and blends it
// with its neighbour across the edge by as much as the true edge would cover it.

#include <stillframe/pass.glsl>

INPUT(0, picture);

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

// Alpha counts, so that a dark shape on a transparent background has an edge.
float luma_at(vec2 at) {
    return dot(textureLod(picture, at, 0.0), vec4(0.299, 0.587, 0.114, 0.25));
}

// How many pixels the edge runs on that way, and how the luma along it has changed by then.
vec2 edge_end(vec2 on_edge, vec2 along, float luma, float least_change) {
    float reach = 0.0;
    float change = 0.0;
    for (int tap = 0; tap < 12 && abs(change) < least_change; ++tap) {
        reach += tap < 8 ? 1.0 : 4.0;
        change = luma_at(on_edge + along * reach) - luma;
    }
    return vec2(reach, change);
}

void main() {
    vec2 texel = 1.0 / vec2(textureSize(picture, 0));
    float here = luma_at(uv);
    vec2 before = vec2(luma_at(uv - vec2(texel.x, 0.0)), luma_at(uv - vec2(0.0, texel.y)));
    vec2 after = vec2(luma_at(uv + vec2(texel.x, 0.0)), luma_at(uv + vec2(0.0, texel.y)));
    vec2 contrast = max(abs(before - here), abs(after - here));
    result = textureLod(picture, uv, 0.0);
    if (max(contrast.x, contrast.y) < max(0.04, 0.1 * here)) {
        return;
    }

    // A step has contrast both ways, so the diagonal neighbours say which way the edge runs.
    float rising = luma_at(uv + texel) - luma_at(uv - texel);
    float falling = luma_at(uv + vec2(texel.x, -texel.y)) - luma_at(uv + vec2(-texel.x, texel.y));
    vec2 slope = abs(2.0 * (after - before) + vec2(rising + falling, rising - falling)) + contrast;
    int axis = slope.x > slope.y ? 0 : 1;
    bool ahead = abs(after[axis] - here) > abs(before[axis] - here);
    vec2 across = (axis == 0 ? vec2(texel.x, 0.0) : vec2(0.0, texel.y)) * (ahead ? 1.0 : -1.0);
    vec2 along = axis == 0 ? vec2(0.0, texel.y) : vec2(texel.x, 0.0);

    float middle = 0.5 * (here + (ahead ? after[axis] : before[axis]));
    vec2 one = edge_end(uv + 0.5 * across, along, middle, 0.25 * contrast[axis]);
    vec2 other = edge_end(uv + 0.5 * across, -along, middle, 0.25 * contrast[axis]);
    vec2 nearer = one.x < other.x ? one : other;
    // Only the side that the edge steps into is blended.
    if (nearer.y * (here - middle) < 0.0) {
        float share = 0.5 - (nearer.x - 0.5) / (one.x + other.x - 1.0);
        result = textureLod(picture, uv + share * across, 0.0);
    }
}
