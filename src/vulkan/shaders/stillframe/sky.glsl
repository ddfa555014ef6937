// The light from all around, of a gradient or of an environment. Directions are in the world's axes.

// The gradient is the horizon's colour, traded for the zenith's above and the ground's below. The
// shares always add up to one, so a sky of one colour lights everything
// with exactly that colour.

vec3 in_sky_axes(vec3 direction) {
    return KNOWN(usual_view) ? direction : view.to_sky * direction;
}

vec3 gradient_of(vec2 shares) {
    return view.horizon + shares.x * (view.zenith - view.horizon) +
           shares.y * (view.ground - view.horizon);
}

// Along a direction whose vertical part is `up`.
vec2 sharp_shares(float up) {
    float above = 1.0 - max(up, 0.0);
    float below = 1.0 + min(up, 0.0);
    below *= below;
    below *= below;
    below *= below;
    return 1.0 - vec2(above * above * above, below * below);
}

// Those shares convolved with a cosine lobe, to the second Legendre polynomial.
vec2 diffuse_shares(float up) {
    float p2 = 1.5 * up * up - 0.5;
    return max(vec2(0.375, 0.4706) + vec2(0.45, -0.4967) * up + vec2(0.0625, 0.018) * p2, 0.0);
}

#define HAS_ENVIRONMENT NEEDS(environment, view.environment_scale > 0.0)

// `Environment::reflections`.
layout(set = 0, binding = 8) uniform sampler2D environment_maps;

// `at` is on the unfolded octahedron, from 0 to 1.
vec3 environment_map(float map, vec2 at) {
    float side = max(exp2(9.0 - map), 32.0);
    vec2 corner = map > 0.0 ? vec2(512.0 + 32.0 * max(map - 4.0, 0.0), 512.0 - 2.0 * side) : vec2(0.0);
    vec2 texel = corner + 0.5 + at * (side - 1.0);
    return textureLod(environment_maps, texel / vec2(768.0, 512.0), 0.0).rgb * view.environment_scale;
}

vec2 on_octahedron(vec3 direction) {
    vec3 on = in_sky_axes(direction);
    on /= max(abs(on.x) + abs(on.y) + abs(on.z), 1e-30);
    vec2 outward = mix(vec2(-1.0), vec2(1.0), greaterThanEqual(on.xz, vec2(0.0)));
    return (on.xz + outward * max(-on.y, 0.0)) * 0.5 + 0.5;
}

// What a surface of that roughness mirrors from that way.
vec3 sky_radiance(vec3 direction, float roughness) {
    if (HAS_ENVIRONMENT) {
        float map = 6.0 * pow(roughness, 2.0 / 3.0);
        float sharper = min(floor(map), 5.0);
        vec2 at = on_octahedron(direction);
        return mix(environment_map(sharper, at), environment_map(sharper + 1.0, at), map - sharper);
    }
    float up = in_sky_axes(direction).y;
    return gradient_of(mix(sharp_shares(up), diffuse_shares(up), smoothstep(0.0, 0.8, roughness)));
}

// What a white matte surface that faces that way gives off.
vec3 sky_irradiance(vec3 normal) {
    return HAS_ENVIRONMENT ? environment_map(6.0, on_octahedron(normal))
                           : gradient_of(diffuse_shares(in_sky_axes(normal).y));
}
