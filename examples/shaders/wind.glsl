// Bends a mesh in the wind, the more the higher up.

#define MAX_DISPLACEMENT 1.0

PARAMETERS {
    vec3 color;
    vec3 wind; // In the world: how far it bends what is 4 m high.
} material;

void displace(inout Vertex v) {
    float gust = sin(2.0 * pi * cycle(0.3) + 0.2 * v.origin.x);
    float give = v.position.y * v.position.y / 16.0;
    v.position += inverse(v.to_world) * material.wind * gust * give;
}

void surface(inout Surface s) {
    s.base_color.rgb *= material.color;
}
