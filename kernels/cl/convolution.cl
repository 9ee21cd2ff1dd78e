// `table` has a row of SIDE weights for each of the mask's, or a separable mask's row and column.
#define SIDE (2 * RADIUS + 1)

// Toward zero, by a Reciprocal's factor and shift.
int4 divide(int4 sums, int2 reciprocal) {
    const int4 size = as_int4(mul_hi(abs(sums) << 2, (uint4)reciprocal.x) >> reciprocal.y);
    return select(size, -size, sums < 0);
}

int4 weigh_line(uint3 line, global const int *weights) {
    int4 sums = 0;
#pragma unroll
    for (int i = 0; i < SIDE; i++)
        sums += weights[i] * line_pixels(line, i - RADIUS);
    return sums;
}

// The output comes as both types. `ending` holds the divisor's reciprocal, and whether it is S16.
kernel void convolution(STRIP_PARAMS, TENSOR(uchar, bytes), TENSOR(short, shorts),
                        TENSOR(const int, table), int4 ending, int4 strips) {
    Strip strip;
    if (!LOAD_STRIP(&strip))
        return;
    table += table_layout.x;
    int4 sums[STRIP] = {0};
#pragma unroll
    for (int i = 0; i < SIDE; i++)
#pragma unroll
        for (int j = 0; j < STRIP; j++)
            sums[j] += SEPARABLE ? table[SIDE + i] * weigh_line(strip.lines[i + j], table)
                                 : weigh_line(strip.lines[i + j], table + i * SIDE);
    if (ending.z) {
        uint2 results[STRIP];
#pragma unroll
        for (int j = 0; j < STRIP; j++)
            results[j] = as_uint2(convert_short4_sat(divide(sums[j], ending.xy)));
        store_strip_s16s(shorts, shorts_layout, &strip, results);
    } else {
        uint results[STRIP];
#pragma unroll
        for (int j = 0; j < STRIP; j++)
            results[j] = as_uint(convert_uchar4_sat(divide(max(sums[j], (int4)0), ending.xy)));
        store_strip_u8s(bytes, bytes_layout, &strip, results);
    }
}
