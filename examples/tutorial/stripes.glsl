// Glowing bands that climb a surface as time passes.

PARAMETERS {
    vec3 glow;
} material;

void surface(inout Surface s) {
    float band = step(0.8, fract(5.0 * mesh_position().y - cycle(1.0)));
    s.base_color.rgb *= 0.3;
    s.roughness = 0.4;
    s.emissive = band * material.glow;
}
