// From exposed light to what a display can show.

// Khronos PBR Neutral: takes away the dielectric's 4% of reflection, and bends only the highlights.
vec3 neutral_tone_curve(vec3 c) {
    const float knee = 0.76;
    float least = min(c.r, min(c.g, c.b));
    c -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = max(max(c.r, c.g), max(c.b, knee));
    float bent = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(bent), c * (bent / peak), 1.0 / (0.15 * (peak - bent) + 1.0));
}

// Narkowicz's fit to the ACES curve.
vec3 filmic_tone_curve(vec3 c) {
    c *= 0.6;
    return c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14);
}

vec3 through_tone_curve(vec3 c) {
    if (HAS(neutral_tones)) {
        c = neutral_tone_curve(c);
    } else if (HAS(filmic_tones)) {
        c = filmic_tone_curve(c);
    }
    return min(c, 1.0);
}
