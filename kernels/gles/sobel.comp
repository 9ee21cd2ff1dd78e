#if RADIUS == 3
S32_OUTPUT(dx, 0)
S32_OUTPUT(dy, 1)
#else
S16_OUTPUT(dx, 0)
S16_OUTPUT(dy, 1)
#endif
U8_IMAGE(src, 2)
layout(location = 3) uniform int border;
layout(location = 4) uniform ivec4 shape;

const int SIZE = 2 * RADIUS + 1;

#if RADIUS == 1
const int SMOOTHING[] = int[](1, 2, 1);
const int DERIVATIVE[] = int[](-1, 0, 1);
#elif RADIUS == 2
const int SMOOTHING[] = int[](1, 4, 6, 4, 1);
const int DERIVATIVE[] = int[](-1, -2, 0, 2, 1);
#else
const int SMOOTHING[] = int[](1, 6, 15, 20, 15, 6, 1);
const int DERIVATIVE[] = int[](-1, -4, -5, 0, 5, 4, 1);
#endif

// The masks are separated, so that a work-item's four pixels share the sums down the columns.
void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    uvec3 lines[SIZE];
    for (int j = 0; j < SIZE; j++)
        lines[j] = src_line(item.at, j - RADIUS, shape, border);

    int sums[SIZE + 3];
    int slopes[SIZE + 3];
    for (int i = 0; i < SIZE + 3; i++) {
        sums[i] = slopes[i] = 0;
        for (int j = 0; j < SIZE; j++) {
            int pixel = line_pixel(lines[j], i - RADIUS);
            sums[i] += SMOOTHING[j] * pixel;
            slopes[i] += DERIVATIVE[j] * pixel;
        }
    }
    ivec4 across = ivec4(0);
    ivec4 down = ivec4(0);
    for (int i = 0; i < SIZE; i++) {
        across += DERIVATIVE[i] * ivec4(sums[i], sums[i + 1], sums[i + 2], sums[i + 3]);
        down += SMOOTHING[i] * ivec4(slopes[i], slopes[i + 1], slopes[i + 2], slopes[i + 3]);
    }
    dx_store(AT(dx, item.at), item.count, across);
    dy_store(AT(dy, item.at), item.count, down);
}
