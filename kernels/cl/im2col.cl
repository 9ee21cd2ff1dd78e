int pixel_source(int4 layout, int4 shape, int4 at) {
    return is_inside(at.xyz, shape.xyz) ? element_index(layout, at) : ZERO;
}

#define SOURCE(tap)    \
    ((tap).z >= taps.z \
         ? ONE         \
         : pixel_source(src_layout, src_shape, (int4)(corner + (tap)*dilation.xyz, item.at.z)))

// `taps` is the window's size and, last, the number of places across. `across` and `down` lead from
// one place to the next.
kernel void im2col(GATHER_PARAMS, int4 src_shape, int4 taps, int4 dilation, int4 pad, int4 across,
                   int4 down, int4 shape) {
    const Item item = row_item(shape);
    const int y = item.at.y / taps.w;
    const int3 corner = (item.at.y - y * taps.w) * across.xyz + y * down.xyz - pad.xyz;
    int3 tap = point_at(item.at.x, taps.xyz);
    const int first = SOURCE(tap);
    if (across.x == 0 && taps.x % 4 == 0) { // four channels of one pixel
        GATHER(item, first + (int4)(0, 1, 2, 3) * (first >= 0));
        return;
    }
    int sources[4] = {first};
    for (int i = 1; i < 4; i++) {
        tap = next_point(tap, taps.xyz);
        sources[i] = SOURCE(tap);
    }
    GATHER(item, vload4(0, sources));
}
