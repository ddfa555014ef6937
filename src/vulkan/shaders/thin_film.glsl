// The colours of a thin film, by Belcour and Barla's model as KHR_materials_iridescence states it.

// The eye's response in linear sRGB to a path difference in nanometres, with that shift of phase. In
// XYZ it is a sum of Gaussians, of which X has two.
vec3 fringe(float path, vec3 shift) {
    float phase = 2.0 * pi * path * 1e-9;
    const vec4 heights = vec4(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.7470e-14);
    const vec4 centres = vec4(1.6810e6, 1.7953e6, 2.2084e6, 2.2399e6);
    const vec4 variances = vec4(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
    vec4 lobes = heights * sqrt(2.0 * pi * variances) * cos(centres * phase + shift.xyzx) *
                 exp(-phase * phase * variances);
    vec3 xyz = (lobes.xyz + vec3(lobes.w, 0.0, 0.0)) / 1.0685e-7;
    return xyz * mat3(3.2404542, -1.5371385, -0.4985314,
                      -0.9692660, 1.8760108, 0.0415560,
                      0.0556434, -0.2040259, 1.0572252);
}

// The reflectance of a film in air, at that cosine, on a base that has that reflectance head on.
vec3 thin_film(float ior, float nanometres, float cosine, vec3 base) {
    float cosine_inside = sqrt(1.0 - (1.0 - cosine * cosine) / (ior * ior));
    float top = mix(reflectance_of(ior), 1.0, schlick_weight(cosine));
    vec3 root = sqrt(clamp(base, 0.0, 0.9999));
    vec3 ratio = (1.0 + root) / (1.0 - root) / ior;
    vec3 head_on = (ratio - 1.0) * (ratio - 1.0) / ((ratio + 1.0) * (ratio + 1.0));
    vec3 bottom = mix(head_on, vec3(1.0), schlick_weight(cosine_inside));

    float path = 2.0 * ior * nanometres * cosine_inside;
    vec3 shift = pi + pi * vec3(lessThan(ratio, vec3(1.0)));
    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 from_below = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);

    vec3 sum = top + from_below;
    vec3 strength = from_below - (1.0 - top);
    for (int order = 1; order <= 2; ++order) {
        strength *= sqrt(round_trip);
        sum += 2.0 * strength * fringe(float(order) * path, float(order) * shift);
    }
    return clamp(sum, 0.0, 1.0);
}
