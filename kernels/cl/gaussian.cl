// The binomial weight at a distance from the centre.
uint weight(int offset) {
#if RADIUS == 1
    return offset == 0 ? 2U : 1U;
#else
    return offset == 0 ? 6U : offset == 1 || offset == -1 ? 4U : 1U;
#endif
}

// The sums of the columns x and x + 2, for x from -2 to 3, as the two halves of a word.
uint column_pair(uint3 even, uint3 odd, int x) {
    const uint3 sums = (x & 1) == 0 ? even : odd;
    const ushort8 halves = as_ushort8(sums.xyzz);
    return as_uint(x < 0 ? halves.s12 : x < 2 ? halves.s23 : halves.s34);
}

// No sum passes 16 bits, so a word holds two: of even columns, or of odd ones.
kernel void gaussian(TENSOR(uchar, dst), TENSOR(const uchar, src), int border, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    uint3 even = (uint3)(0);
    uint3 odd = (uint3)(0);
#pragma unroll
    for (int j = -RADIUS; j <= RADIUS; j++) {
        const uint3 line = LOAD_LINE(src, item.at, j, shape, border);
        even += weight(j) * (line & 0x00FF00FFU);
        odd += weight(j) * (line >> 8 & 0x00FF00FFU);
    }
    uint first = 0U;  // pixels 0 and 2
    uint second = 0U; // pixels 1 and 3
#pragma unroll
    for (int i = -RADIUS; i <= RADIUS; i++) {
        first += weight(i) * column_pair(even, odd, i);
        second += weight(i) * column_pair(even, odd, i + 1);
    }
    const int4 sums = (int4)(first & 0xFFFFU, second & 0xFFFFU, first >> 16, second >> 16);
    store_u8s(AT(dst, item.at), item.count, sums >> 4 * RADIUS);
}
