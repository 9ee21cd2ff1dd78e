#if DILATE
#define extreme max
#else
#define extreme min
#endif

// Neighbouring windows have two columns in common.
int4 line_extremes(uint3 line) {
    const int4 left = line_pixels(line, -1);
    const int4 right = line_pixels(line, 1);
    const int2 middle = extreme(left.yw, right.xz);
    return extreme(middle.xxyy, (int4)(left.x, right.y, left.z, right.w));
}

kernel void morphology(STRIP_PARAMS, TENSOR(uchar, dst), int4 strips) {
    Strip strip;
    if (!LOAD_STRIP(&strip))
        return;
    uint results[STRIP];
#pragma unroll
    for (int j = 0; j < STRIP; j += 2) {
        const uint3 *lines = strip.lines + j;
        const int4 middle = extreme(line_extremes(lines[1]), line_extremes(lines[2]));
        results[j] = pack_levels(extreme(middle, line_extremes(lines[0])));
        results[j + 1] = pack_levels(extreme(middle, line_extremes(lines[3])));
    }
    store_strip_u8s(dst, dst_layout, &strip, results);
}
