#if S16
typedef short pixel;
#define store_pixels store_s16s
#define saturated convert_short4_sat
#else
typedef uchar pixel;
#define store_pixels store_u8s
#define saturated convert_uchar4_sat
#endif

// Rows of the table of weights are centred on column REACH.
#define REACH 4
#define SIDE (2 * REACH + 1)

// Toward zero, by a Reciprocal's factor and shift.
int4 divide(int4 sums, int2 reciprocal) {
    const int4 size = as_int4(mul_hi(abs(sums) << 2, (uint4)reciprocal.x) >> reciprocal.y);
    return select(size, -size, sums < 0);
}

// `plan` holds the mask's two radii and the divisor's reciprocal.
kernel void convolution(TENSOR(pixel, dst), TENSOR(const uchar, src), TENSOR(const int, table),
                        int4 plan, int border, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    global const int *weights = AT(table, (int4)(REACH, 0, 0, 0));
    int4 sums = 0;
#if SEPARABLE
    int columns[SIDE + 3] = {0};
    for (int j = -plan.y; j <= plan.y; j++) {
        const uint3 line = LOAD_LINE(src, item.at, j, shape, border);
#pragma unroll
        for (int i = 0; i < SIDE + 3; i++)
            columns[i] += weights[SIDE + j] * line_pixel(line, i - REACH);
    }
#pragma unroll
    for (int i = 0; i < SIDE; i++)
        sums +=
            weights[i - REACH] * (int4)(columns[i], columns[i + 1], columns[i + 2], columns[i + 3]);
#else
    for (int j = -plan.y; j <= plan.y; j++, weights += SIDE) {
        const uint3 line = LOAD_LINE(src, item.at, j, shape, border);
#pragma unroll
        for (int i = -REACH; i <= REACH; i++)
            if (-plan.x <= i && i <= plan.x)
                sums += weights[i] * line_pixels(line, i);
    }
#endif
    store_pixels(AT(dst, item.at), item.count, convert_int4(saturated(divide(sums, plan.zw))));
}
