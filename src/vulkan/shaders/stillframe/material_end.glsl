// What comes after a material's own file: the functions that depend on what it has defined.

#undef displace

void displace_within_bound(inout Vertex vertex) {
#ifdef MAX_DISPLACEMENT
    vec3 from = vertex.position;
    displace(vertex);
    vec3 by = vertex.position - from;
    vertex.position = from + by * min(greatest_displacement / max(length(by), 1e-30), 1.0);
#endif
}

vec4 tint_factor() {
#ifdef TINT_FACTOR
    return vec4(TINT_FACTOR, 1.0);
#else
    return vec4(1.0);
#endif
}

#ifndef MAPS_TEXTURES
Mapping mapping_of(int slot) {
    return Mapping(vec4(1.0, 0.0, 0.0, 1.0), vec4(0.0));
}
#endif
