#define SIZE (2 * RADIUS + 1)

#if RADIUS == 3
typedef int gradient;
#define store_gradients store_s32s
#else
typedef short gradient;
#define store_gradients store_s16s
#endif

int smoothed(const int *p) {
#if RADIUS == 1
    return p[0] + p[2] + 2 * p[1];
#elif RADIUS == 2
    return p[0] + p[4] + 4 * (p[1] + p[3]) + 6 * p[2];
#else
    return p[0] + p[6] + 6 * (p[1] + p[5]) + 15 * (p[2] + p[4]) + 20 * p[3];
#endif
}

int derived(const int *p) {
#if RADIUS == 1
    return p[2] - p[0];
#elif RADIUS == 2
    return p[4] - p[0] + 2 * (p[3] - p[1]);
#else
    return p[6] - p[0] + 4 * (p[5] - p[1]) + 5 * (p[4] - p[2]);
#endif
}

// The masks are separated, so that a work-item's four pixels share the sums down the columns.
kernel void sobel(TENSOR(gradient, dx), TENSOR(gradient, dy), TENSOR(const uchar, src), int border,
                  int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    uint3 lines[SIZE];
#pragma unroll
    for (int j = 0; j < SIZE; j++)
        lines[j] = LOAD_LINE(src, item.at, j - RADIUS, shape, border);

    int sums[SIZE + 3];
    int slopes[SIZE + 3];
#pragma unroll
    for (int i = 0; i < SIZE + 3; i++) {
        int column[SIZE];
#pragma unroll
        for (int j = 0; j < SIZE; j++)
            column[j] = line_pixel(lines[j], i - RADIUS);
        sums[i] = smoothed(column);
        slopes[i] = derived(column);
    }
    store_gradients(AT(dx, item.at), item.count,
                    (int4)(derived(sums), derived(sums + 1), derived(sums + 2), derived(sums + 3)));
    store_gradients(
        AT(dy, item.at), item.count,
        (int4)(smoothed(slopes), smoothed(slopes + 1), smoothed(slopes + 2), smoothed(slopes + 3)));
}
