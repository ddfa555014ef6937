// Moves a white mesh along x by the time and by the object's first value.

#define MAX_DISPLACEMENT 4

void displace(inout Vertex v) {
    v.position.x += time() + values().x;
}

// The library has names like these, and keeps them to itself.
const float lines = 1.0, view = 2.0, shade = 3.0;

void surface(inout Surface s) {}
