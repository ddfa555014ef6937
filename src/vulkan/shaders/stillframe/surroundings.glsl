// The light that reaches a surface from all around: from the sky, and through it from the scene.

#include "sky.glsl"

// What has been drawn so far, with the background behind it, premultiplied.
layout(set = 0, binding = 9) uniform sampler2D backdrop;

// The specular lobe's albedo is f0 x + y. After Karis's fit to the split-sum integral.
vec2 lobe_albedo(float roughness, float n_v) {
    vec4 r = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float m = (1.0 - n_v) * (1.0 - n_v);
    float edge = min(r.x * r.x, m * m * m) * r.x + r.y;
    return max(vec2(-1.04, 1.04) * edge + r.zw, 0.0);
}

// A rough lobe leans from the mirror's direction toward the normal.
vec3 mirrored_sky(vec3 normal, vec3 v, float roughness) {
    return sky_radiance(mix(reflect(-v, normal), normal, roughness * roughness), roughness);
}

// A brushed surface mirrors as a row of small cylinders does.
vec3 brushed_normal(Surface s, vec3 v) {
    vec3 across = cross(s.normal, s.layers.grain);
    vec3 on_cylinder = cross(cross(across, v), across);
    float kept = 1.0 - s.layers.anisotropy * (1.0 - s.roughness);
    return direction_of(mix(on_cylinder, s.normal, kept * kept * kept * kept));
}

// Where a ray leaves the volume, blurred by the roughness. Four taps hide a small level's texels.
vec4 seen_through(Surface s, vec3 v, float ior) {
    vec3 ray = direction_of(refract(-v, s.normal, 1.0 / ior));
    vec4 clip = view.to_clip * vec4(s.position + ray * s.layers.thickness, 1.0);
    vec2 at = clip.xy / max(clip.w, 1e-30) * 0.5 + 0.5;
    float blur = max(transmitted_roughness(s) - least_roughness, 0.0) / (1.0 - least_roughness);
    float level = -log2(min(view.pixel_size.x, view.pixel_size.y)) * blur;
    vec2 reach = 0.5 * (exp2(level) - 1.0) * view.pixel_size;
    vec4 sum = vec4(0.0);
    for (int corner = 0; corner < 4; ++corner) {
        sum += textureLod(backdrop, at + reach * (vec2(corner & 1, corner >> 1) * 2.0 - 1.0), level);
    }
    return 0.25 * sum;
}

vec4 transmitted(Surface s, vec3 v) {
    vec4 seen = seen_through(s, v, s.layers.ior);
    if (LAYERED(dispersion_layer)) {
        float half_spread = (s.layers.ior - 1.0) * 0.025 * s.layers.dispersion;
        seen.r = seen_through(s, v, max(s.layers.ior - half_spread, 1.0)).r;
        seen.b = seen_through(s, v, s.layers.ior + half_spread).b;
    }
    return seen;
}

// What the lobe loses to one bounce comes back diffusely, so white reflects all and no more. The
// alpha is less than one where glass shows a transparent background.
vec4 from_surroundings(Surface s, vec3 v) {
    float n_v = min(abs(dot(s.normal, v)), 1.0);
    vec2 lobe = lobe_albedo(s.roughness, n_v);
    vec3 base = s.base_color.rgb;
    vec4 reflectance = dielectric_reflectance(s);
    vec3 on_dielectric = reflectance.rgb * lobe.x + reflectance.a * lobe.y;
    vec3 on_metal = base * lobe.x + lobe.y;
    vec3 metal_color = base;
    if (LAYERED(iridescence_layer)) {
        float once = lobe.x + lobe.y;
        on_dielectric = mix(on_dielectric, s.layers.film_on_dielectric * once, s.layers.iridescence);
        metal_color = mix(base, s.layers.film_on_metal, s.layers.iridescence);
        on_metal = mix(on_metal, s.layers.film_on_metal * once, s.layers.iridescence);
    }

    vec3 ambient = sky_irradiance(s.normal) * s.occlusion;
    vec3 entering = base * (1.0 - largest(on_dielectric)) * (1.0 - s.metallic);
    vec4 inside = vec4(ambient, 1.0);
    if (LAYERED(transmission_layer)) {
        vec4 seen = transmitted(s, v);
        float clear = (1.0 - seen.a) * dot(entering * s.layers.attenuation, vec3(1.0 / 3.0));
        inside = mix(inside, vec4(seen.rgb * s.layers.attenuation, 1.0 - clear), s.layers.transmission);
    }
    vec3 normal = LAYERED(anisotropy_layer) ? brushed_normal(s, v) : s.normal;
    vec3 sum = mix(on_dielectric, on_metal, s.metallic) * mirrored_sky(normal, v, s.roughness) * s.occlusion +
               s.metallic * metal_color * metal_color * (1.0 - lobe.x - lobe.y) * ambient +
               entering * inside.rgb;

    if (LAYERED(sheen_layer)) {
        sum = sum * under_sheen(s, n_v) +
              s.layers.sheen_color * sheen_albedo(s.layers.sheen_roughness, n_v) * ambient;
    }
    if (LAYERED(clearcoat_layer)) {
        vec3 coat = mirrored_sky(s.layers.clearcoat_normal, v, s.layers.clearcoat_roughness);
        sum = mix(sum, coat * s.occlusion, clearcoat_share(s, v));
    }
    return vec4(sum, inside.a);
}
