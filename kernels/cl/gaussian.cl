// The binomial weight at a distance from the centre.
uint weight(int offset) {
#if RADIUS == 1
    return offset == 0 ? 2U : 1U;
#else
    return offset == 0 ? 6U : offset == 1 || offset == -1 ? 4U : 1U;
#endif
}

// No sum passes 16 bits, so a word holds two: of the even columns, or of the odd ones.
kernel void gaussian(STRIP_PARAMS, TENSOR(uchar, dst), int4 strips) {
    Strip strip;
    if (!LOAD_STRIP(&strip))
        return;
    uint2 across[LINES] = {0};
#pragma unroll
    for (int j = 0; j < LINES; j++)
#pragma unroll
        for (int i = -RADIUS; i <= RADIUS; i++)
            across[j] += weight(i) * line_pairs(strip.lines[j], i);
    uint results[STRIP];
#pragma unroll
    for (int j = 0; j < STRIP; j++) {
        uint2 sums = 0;
#pragma unroll
        for (int i = -RADIUS; i <= RADIUS; i++)
            sums += weight(i) * across[j + RADIUS + i];
        results[j] = bitselect(sums.x >> 4 * RADIUS, sums.y << (8 - 4 * RADIUS), 0xFF00FF00U);
    }
    store_strip_u8s(dst, dst_layout, &strip, results);
}
