// Sobel's gradients of four pixels in a row, with masks of this RADIUS.
#define SIZE (2 * RADIUS + 1)

typedef struct {
    int4 dx, dy;
} Gradients;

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

// The masks are separated, so that the four pixels share the sums down the columns.
Gradients sobel_quad(TENSOR(const uchar, src), int4 at, int4 shape, int border) {
    uint3 lines[SIZE];
#pragma unroll
    for (int j = 0; j < SIZE; j++)
        lines[j] = LOAD_LINE(src, at, j - RADIUS, shape, border);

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
    const Gradients quad = {
        (int4)(derived(sums), derived(sums + 1), derived(sums + 2), derived(sums + 3)),
        (int4)(smoothed(slopes), smoothed(slopes + 1), smoothed(slopes + 2), smoothed(slopes + 3))};
    return quad;
}

int4 pick_lanes(int4 values, int4 lanes) {
    return select(select(values.xxxx, values.yyyy, lanes == 1),
                  select(values.zzzz, values.wwww, lanes == 3), lanes >= 2);
}

// The same at any multiple of four, even outside the image. There the gradients are those of the
// nearest pixel, or `outside` if the border is constant.
Gradients bordered_quad(TENSOR(const uchar, src), int2 at, int4 shape, int border, int2 outside) {
    const int4 wanted = at.x + (int4)(0, 1, 2, 3);
    const int4 columns = clamp(wanted, (int4)0, shape.xxxx - 1);
    const int4 nearest = (int4)(columns.x & ~3, clamp(at.y, 0, shape.y - 1), 0, 0);
    Gradients quad = sobel_quad(src, src_layout, nearest, shape, border);
    if (border >= 0) {
        const int4 is_outside = (columns != wanted) | (nearest.yyyy != at.y);
        quad.dx = select(quad.dx, outside.xxxx, is_outside);
        quad.dy = select(quad.dy, outside.yyyy, is_outside);
    } else if (at.x < 0 || at.x + 4 > shape.x) {
        quad.dx = pick_lanes(quad.dx, columns & 3);
        quad.dy = pick_lanes(quad.dy, columns & 3);
    }
    return quad;
}
