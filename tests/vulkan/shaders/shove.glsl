// Moves a white mesh along x by the time and by the object's first value.

#define MAX_DISPLACEMENT 4

void displace(inout Vertex v) {
    v.position.x += time() + values().x;
}

void surface(inout Surface s) {}
