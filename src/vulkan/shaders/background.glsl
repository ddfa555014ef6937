// What lies behind the scene.

#include <stillframe/sky.glsl>

layout(set = 2, binding = 3) uniform sampler2D environment_image;

layout(push_constant) uniform Finish {
    vec4 background; // Premultiplied.
    ivec2 offset;    // Of the view in the target.
} finish;

vec3 sky_at(vec2 pixel) {
    vec3 to = in_sky_axes(-toward_viewer(unproject(pixel, 1.0)));
    if (HAS_ENVIRONMENT) {
        vec2 at = vec2(atan(to.z, to.x) / (2.0 * pi) + 0.5, acos(clamp(to.y, -1.0, 1.0)) / pi);
        float texels = pixel_span() * float(textureSize(environment_image, 0).y) / pi;
        float level = view.orthographic != 0.0 ? 0.0 : log2(max(texels, 1.0));
        return min(textureLod(environment_image, at, level).rgb * view.environment_scale, 60000.0);
    }
    return gradient_of(sharp_shares(to.y));
}
