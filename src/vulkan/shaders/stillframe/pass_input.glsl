// The image that an earlier pass drew. Shaders that read it are built with and without MULTISAMPLED.

#ifdef MULTISAMPLED
layout(set = 2, binding = 1) uniform sampler2DMS pass_input;
#define INPUT_SAMPLES sample_count
#else
layout(set = 2, binding = 1) uniform sampler2D pass_input;
#define INPUT_SAMPLES 1
#endif

// With one sample, its index of 0 serves as the level of detail.
vec4 input_sample(ivec2 pixel, int index) {
    return texelFetch(pass_input, pixel, index);
}
