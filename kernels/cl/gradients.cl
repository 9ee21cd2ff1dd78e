// Smooths by (SIDE CENTRE SIDE), with a 1 at either end if RADIUS is 2. No gradient passes 16 bits,
// so a word holds two: of the even columns, or of the odd ones.

uint2 smoothed(const uint2 *centre) {
    const uint2 near = SIDE * (centre[-1] + centre[1]) + CENTRE * centre[0];
    return RADIUS == 1 ? near : near + centre[-RADIUS] + centre[RADIUS];
}

uint2 derived(const uint2 *centre) {
    const uint2 near = centre[1] - centre[-1];
    return RADIUS == 1 ? near : 2 * near + centre[RADIUS] - centre[-RADIUS];
}

// A negative low half has borrowed from the high one. Raising it pays that back.
uint2 in_order(uint2 pairs) {
    const ushort4 halves = as_ushort4((pairs + 0x8000U) ^ 0x8000U);
    return as_uint2(halves.xzyw);
}

kernel void gradients(STRIP_PARAMS, TENSOR(short, dx), TENSOR(short, dy), int4 strips) {
    Strip strip;
    if (!LOAD_STRIP(&strip))
        return;
    uint2 sums[LINES], slopes[LINES];
#pragma unroll
    for (int j = 0; j < LINES; j++) {
        uint2 pairs[2 * RADIUS + 1];
#pragma unroll
        for (int i = 0; i <= 2 * RADIUS; i++)
            pairs[i] = line_pairs(strip.lines[j], i - RADIUS);
        sums[j] = smoothed(pairs + RADIUS);
        slopes[j] = derived(pairs + RADIUS);
    }
    uint2 across[STRIP], down[STRIP];
#pragma unroll
    for (int j = 0; j < STRIP; j++) {
        across[j] = in_order(smoothed(slopes + RADIUS + j));
        down[j] = in_order(derived(sums + RADIUS + j));
    }
    store_strip_s16s(dx, dx_layout, &strip, across);
    store_strip_s16s(dy, dy_layout, &strip, down);
}
