// How many pixels the point under this fragment has moved. `w` is its clip w, and `change` is how
// much its clip x, y and w have grown. A point that was behind the camera came from no pixel,
// and gets NaN.
vec2 flow_in_pixels(vec3 change, float w) {
    vec2 on_screen = gl_FragCoord.xy * view.pixel_size * 2.0 - 1.0;
    float earlier_w = w - change.z;
    vec2 moved = (change.xy - on_screen * change.z) / (earlier_w * 2.0 * view.pixel_size);
    return mix(vec2(uintBitsToFloat(0x7FC00000U)), moved, bvec2(earlier_w > 0.0));
}
