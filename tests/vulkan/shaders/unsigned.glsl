PARAMETERS {
    uint count;
} material;

void surface(inout Surface s) {}
