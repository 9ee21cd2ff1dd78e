int4 extreme(int4 a, int4 b, int4 c) {
#if DILATE
    return max(max(a, b), c);
#else
    return min(min(a, b), c);
#endif
}

int4 column_extremes(uint3 above, uint3 level, uint3 below, int right) {
    return extreme(line_pixels(above, right), line_pixels(level, right), line_pixels(below, right));
}

// Four pixels span six columns, so the middle four are among the left and the right four.
kernel void morphology(TENSOR(uchar, dst), TENSOR(const uchar, src), int border, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const uint3 above = LOAD_LINE(src, item.at, -1, shape, border);
    const uint3 level = LOAD_LINE(src, item.at, 0, shape, border);
    const uint3 below = LOAD_LINE(src, item.at, 1, shape, border);
    const int4 left = column_extremes(above, level, below, -1);
    const int4 right = column_extremes(above, level, below, 1);
    store_u8s(AT(dst, item.at), item.count, extreme(left, (int4)(left.yz, right.yz), right));
}
