// The tap after the last is the bias's.
int source_of(int4 layout, int4 shape, int4 corner, int3 tap, int4 taps, int4 dilation) {
    const int4 from = corner + (int4)(tap, 0) * dilation;
    if (tap.z >= taps.z)
        return ONE;
    return is_inside(from.xyz, shape.xyz) ? element_index(layout, from) : ZERO;
}

// `taps` is the window's size and, last, the number of places across. `across` and `down` lead from
// one place to the next.
kernel void im2col(GATHER_PARAMS, int4 src_shape, int4 taps, int4 dilation, int4 pad, int4 across,
                   int4 down, int4 shape) {
    const Item item = row_item(shape);
    const int y = item.at.y / taps.w;
    const int4 corner =
        (int4)((item.at.y - y * taps.w) * across.xyz + y * down.xyz - pad.xyz, item.at.z);
    int3 tap = point_at(item.at.x, taps.xyz);
    const int first = source_of(src_layout, src_shape, corner, tap, taps, dilation);
    if (across.x == 0 && taps.x % 4 == 0) { // four channels of one pixel
        GATHER(item, first + (int4)(0, 1, 2, 3) * (first >= 0));
        return;
    }
    int sources[4] = {first};
    for (int i = 1; i < 4; i++) {
        tap = next_point(tap, taps.xyz);
        sources[i] = source_of(src_layout, src_shape, corner, tap, taps, dilation);
    }
    GATHER(item, vload4(0, sources));
}
