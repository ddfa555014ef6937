// An enemy's first value says how far it has burnt away, and its second how brightly it flashes.

void surface(inout Surface s) {
    vec3 p = 9.0 * mesh_position() + 1.3 * sin(11.0 * mesh_position().yzx);
    float left = 0.51 + dot(sin(p), cos(p.yzx)) / 3.0 - 1.02 * values().x;
    s.base_color.a = step(0.0, left);
    float ember = values().x > 0.0 ? 1.0 - smoothstep(0.0, 0.08, left) : 0.0;
    s.emissive = ember * vec3(9.0, 2.0, 0.2) + values().y * vec3(2.0);
}
