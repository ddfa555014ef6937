// Burns a surface away. Each object's first value says how far, from 0 to 1.

PARAMETERS {
    vec3 color;
    vec3 ember;
} material;

float blotches(vec3 p) {
    p = 4.0 * p + 1.3 * sin(5.0 * p.yzx);
    return 0.5 + dot(sin(p), cos(p.yzx)) / 3.0;
}

void surface(inout Surface s) {
    float left = blotches(mesh_position()) - values().x;
    s.base_color *= vec4(material.color, left > 0.0 ? 1.0 : 0.0);
    s.roughness = 0.4;
    if (values().x > 0.0) {
        s.emissive = material.ember * (1.0 - smoothstep(0.0, 0.07, left));
    }
}
