int4 lowest(int4 a, int4 b, int4 c) {
    return min(min(a, b), c);
}

int4 median(int4 a, int4 b, int4 c) {
    return max(min(a, b), min(max(a, b), c));
}

int4 highest(int4 a, int4 b, int4 c) {
    return max(max(a, b), c);
}

// Four pixels span six columns, so the middle four are among the left and the right four.
int4 between(int4 left, int4 right) {
    return (int4)(left.yz, right.yz);
}

// The median of nine is that of the columns' highest low, median middle and lowest high.
kernel void median3x3(TENSOR(uchar, dst), TENSOR(const uchar, src), int border, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    int4 left[3];
    int4 right[3];
#pragma unroll
    for (int j = 0; j < 3; j++) {
        const uint3 line = LOAD_LINE(src, item.at, j - 1, shape, border);
        left[j] = line_pixels(line, -1);
        right[j] = line_pixels(line, 1);
    }
    const int4 left_low = lowest(left[0], left[1], left[2]);
    const int4 right_low = lowest(right[0], right[1], right[2]);
    const int4 left_middle = median(left[0], left[1], left[2]);
    const int4 right_middle = median(right[0], right[1], right[2]);
    const int4 left_high = highest(left[0], left[1], left[2]);
    const int4 right_high = highest(right[0], right[1], right[2]);
    const int4 low = highest(left_low, between(left_low, right_low), right_low);
    const int4 middle = median(left_middle, between(left_middle, right_middle), right_middle);
    const int4 high = lowest(left_high, between(left_high, right_high), right_high);
    store_u8s(AT(dst, item.at), item.count, median(low, middle, high));
}
