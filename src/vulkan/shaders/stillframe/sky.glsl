// The sky is the horizon's colour, traded for the zenith's above and the ground's below. The shares
// always add up to one, so a sky of one colour lights everything with exactly that colour.

vec3 sky_of(vec2 shares) {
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
