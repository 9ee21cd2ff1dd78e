// `taps` is the window's size and, last, the number of places across. `across` and `down` lead from
// one place to the next.
kernel void im2col(GATHER_PARAMS, int4 src_shape, int4 taps, int4 dilation, int4 pad, int4 across,
                   int4 down, int4 shape) {
    const Item item = row_item(shape);
    const int y = item.at.y / taps.w;
    const int3 corner = (item.at.y - y * taps.w) * across.xyz + y * down.xyz - pad.xyz;
    int3 tap = point_at(item.at.x, taps.xyz);
    int sources[4];
    for (int i = 0; i < 4; i++, tap = next_point(tap, taps.xyz)) {
        const int3 from = corner + tap * dilation.xyz;
        const int index = element_index(src_layout, (int4)(from, item.at.z));
        sources[i] = tap.z >= taps.z ? ONE : is_inside(from, src_shape.xyz) ? index : ZERO;
    }
    GATHER(item, vload4(0, sources));
}
