// Shows one of the things that a surface function can read, unlit.

PARAMETERS {
    int shown;
    vec2 pair;
    vec3 triple;
    float single;
    mat4 matrix;
} material;

TEXTURE(0, first);
DATA_TEXTURE(1, second);

void surface(inout Surface s) {
    vec3 choices[] = {vec3(material.pair.y, material.triple.z * material.single, material.matrix[3].y),
                      values().rgb,
                      vec3(time(), cycle(0.25), cycle(-2.5)),
                      vec3(uv(), 0.0),
                      SAMPLE(first).rgb,
                      SAMPLE(second).rgb,
                      mesh_position(),
                      world_position(s),
                      vec3(cycle(1.0 / 86400.0))};
    s.base_color *= vec4(choices[material.shown], 1.0 - values().a);
    s.unlit = true;
}
