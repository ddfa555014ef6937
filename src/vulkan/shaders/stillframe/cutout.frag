// Depth alone, with holes: a shadow caster, or the solid parts of a blended mesh.

#include "mesh_surface.glsl"

// A shadow's filter averages this pattern away, so what is partly clear casts part of a shadow.
float least_opacity() {
    ivec2 texel = ivec2(gl_FragCoord.xy) & 1;
    return (float(2 * (texel.x ^ texel.y) + texel.y) + 0.5) / 4.0;
}

void main() {
    Surface s = mesh_surface();
    float opacity = HAS(blended) ? s.base_color.a : 1.0;
    if (LAYERED(transmission_layer)) {
        vec3 let_through = s.base_color.rgb * s.layers.attenuation;
        opacity *= 1.0 - s.layers.transmission * (1.0 - s.metallic) * dot(let_through, vec3(1.0 / 3.0));
    }
    if (HAS(lets_light_out)) {
        // A sun's maps are the orthographic ones, and only what is unlit stands for the sky.
        float glow = mix(largest(s.emissive) * (1.0 - view.orthographic), 1.0, s.unlit);
        opacity *= float(glow < least_glow);
    }
    if (is_hole(s) || opacity < (HAS(solid_only) ? 0.995 : least_opacity())) {
        discard;
    }
}
