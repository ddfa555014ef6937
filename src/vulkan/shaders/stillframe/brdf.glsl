// How a surface reflects and lets through the light that comes from one direction, by the glTF
// specification and its `KHR_materials_` extensions.

// The dielectric's reflectance head on, and then at a grazing angle.
vec4 dielectric_reflectance(Surface s) {
    if (LAYERED(specular_layer)) {
        vec3 head_on = min(reflectance_of(s.layers.ior) * s.layers.specular_color, 1.0);
        return vec4(head_on, 1.0) * s.layers.specular;
    }
    return vec4(vec3(0.04), 1.0);
}

// GGX's distribution, times Smith's height-correlated visibility.
float glossy_lobe(float roughness, float n_l, float n_v, float n_h) {
    float a2 = roughness * roughness * roughness * roughness;
    float d = max(n_h * n_h * (a2 - 1.0) + 1.0, a2);
    float masking = n_l * sqrt(a2 + (1.0 - a2) * n_v * n_v) + n_v * sqrt(a2 + (1.0 - a2) * n_l * n_l);
    return 0.5 * a2 / (pi * d * d * max(masking, 1e-6));
}

float brushed_lobe(Surface s, vec3 v, vec3 l, vec3 h, float n_l, float n_v) {
    float across = s.roughness * s.roughness;
    float along = mix(across, 1.0, s.layers.anisotropy * s.layers.anisotropy);
    mat3 frame = mat3(s.layers.grain, cross(s.normal, s.layers.grain), s.normal);
    vec3 widths = vec3(along, across, 1.0);
    vec3 slope = (h * frame) / widths;
    float d = 1.0 / (pi * along * across * max(dot(slope, slope) * dot(slope, slope), 1e-12));
    float masking = n_l * length((v * frame) * widths) + n_v * length((l * frame) * widths);
    return 0.5 * d / max(masking, 1e-6);
}

float sheen_lobe(float roughness, float n_l, float n_v, float n_h) {
    float sharpness = 1.0 / (roughness * roughness);
    float d = (2.0 + sharpness) * pow(max(1.0 - n_h * n_h, 1e-6), 0.5 * sharpness) / (2.0 * pi);
    return d / (4.0 * max(n_l + n_v - n_l * n_v, 1e-4));
}

// A fit to the integral of that lobe, within 0.04. The lobe gives more than all at the very rim.
float sheen_albedo(float roughness, float n_v) {
    float q = 1.0 / (roughness + 0.1);
    vec3 terms = vec3(-1.0530, -1.0133, 1.2785) + q * vec3(0.5766, -0.1745, -1.4195) +
                 q * q * vec3(-0.0225, -0.4864, 0.3435);
    return min(exp(dot(terms, vec3(1.0, n_v, n_v * n_v))), 1.0);
}

float under_sheen(Surface s, float n_v) {
    return 1.0 - largest(s.layers.sheen_color) * sheen_albedo(s.layers.sheen_roughness, n_v);
}

// The share that the coat takes from all that lies under it, emission included.
float clearcoat_share(Surface s, vec3 v) {
    return s.layers.clearcoat * mix(0.04, 1.0, schlick_weight(dot(s.layers.clearcoat_normal, v)));
}

// How rough a surface is to the light that goes through it. With no refraction it is not at all.
float transmitted_roughness(Surface s) {
    return s.roughness * clamp(2.0 * s.layers.ior - 2.0, 0.0, 1.0);
}

// Times the cosine of the light's angle.
vec3 reflected(Surface s, vec3 v, vec3 l) {
    vec3 h = direction_of(l + v);
    float n_l = max(dot(s.normal, l), 0.0);
    float n_v = abs(dot(s.normal, v));
    float n_h = max(dot(s.normal, h), 0.0);
    vec3 base = s.base_color.rgb;
    float gloss = n_l * (LAYERED(anisotropy_layer) ? brushed_lobe(s, v, l, h, n_l, n_v)
                                                   : glossy_lobe(s.roughness, n_l, n_v, n_h));

    float grazing = schlick_weight(dot(v, h));
    vec4 reflectance = dielectric_reflectance(s);
    vec3 on_dielectric = mix(reflectance.rgb, vec3(reflectance.a), grazing);
    vec3 on_metal = mix(base, vec3(1.0), grazing);
    if (LAYERED(iridescence_layer)) {
        on_dielectric = mix(on_dielectric, s.layers.film_on_dielectric, s.layers.iridescence);
        on_metal = mix(on_metal, s.layers.film_on_metal, s.layers.iridescence);
    }
    vec3 body = base * (n_l / pi);
    if (LAYERED(transmission_layer)) {
        // Light from behind comes through as its mirror image would be reflected.
        vec3 mirrored = reflect(l, s.normal);
        float behind = max(dot(s.normal, mirrored), 0.0);
        float lobe = glossy_lobe(max(transmitted_roughness(s), least_roughness), behind, n_v,
                                 max(dot(s.normal, direction_of(mirrored + v)), 0.0));
        body = mix(body, base * s.layers.attenuation * lobe * behind, s.layers.transmission);
        on_dielectric = behind > 0.0 ? reflectance.rgb : on_dielectric;
    }
    vec3 sum = mix(body * (1.0 - largest(on_dielectric)) + on_dielectric * gloss, on_metal * gloss,
                   s.metallic);

    if (LAYERED(sheen_layer)) {
        sum = sum * min(under_sheen(s, n_v), under_sheen(s, n_l)) +
              s.layers.sheen_color * sheen_lobe(s.layers.sheen_roughness, n_l, n_v, n_h) * n_l;
    }
    if (LAYERED(clearcoat_layer)) {
        vec3 n = s.layers.clearcoat_normal;
        float c_l = max(dot(n, l), 0.0);
        float coat = glossy_lobe(s.layers.clearcoat_roughness, c_l, abs(dot(n, v)), max(dot(n, h), 0.0));
        sum = mix(sum, vec3(coat * c_l), clearcoat_share(s, v));
    }
    return sum;
}
