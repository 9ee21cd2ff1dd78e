// Smooths by (SIDE CENTRE SIDE). The two masks share their corners, as the sum and the difference
// of the diagonals.
kernel void gradients(TENSOR(short, dx), TENSOR(short, dy), TENSOR(const uchar, src), int border,
                      int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const uint3 above = LOAD_LINE(src, item.at, -1, shape, border);
    const uint3 level = LOAD_LINE(src, item.at, 0, shape, border);
    const uint3 below = LOAD_LINE(src, item.at, 1, shape, border);
    const int4 falling = line_pixels(below, 1) - line_pixels(above, -1);
    const int4 rising = line_pixels(above, 1) - line_pixels(below, -1);
    const int4 across = line_pixels(level, 1) - line_pixels(level, -1);
    const int4 down = line_pixels(below, 0) - line_pixels(above, 0);
    store_s16s(AT(dx, item.at), item.count, SIDE * (falling + rising) + CENTRE * across);
    store_s16s(AT(dy, item.at), item.count, SIDE * (falling - rising) + CENTRE * down);
}
