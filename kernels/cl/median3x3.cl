// Three pixels in order, for each of four windows.
typedef struct {
    int4 low, middle, high;
} Sorted;

// The third, put in order with two that are.
Sorted insert(int4 low, int4 high, int4 third) {
    const Sorted all = {min(low, third), min(max(low, third), high), max(high, third)};
    return all;
}

// Neighbouring windows have two columns in common.
Sorted sort_line(uint3 line) {
    const int4 left = line_pixels(line, -1);
    const int4 right = line_pixels(line, 1);
    return insert(min(left.yw, right.xz).xxyy, max(left.yw, right.xz).xxyy,
                  (int4)(left.x, right.y, left.z, right.w));
}

int4 median(int4 a, int4 b, int4 c) {
    return insert(min(a, b), max(a, b), c).middle;
}

// The median of nine is that of the rows' highest low, median middle and lowest high.
int4 median_of_rows(Sorted a, Sorted b, Sorted c) {
    return median(max(max(a.low, b.low), c.low), median(a.middle, b.middle, c.middle),
                  min(min(a.high, b.high), c.high));
}

kernel void median3x3(STRIP_PARAMS, TENSOR(uchar, dst), int4 strips) {
    Strip strip;
    if (!LOAD_STRIP(&strip))
        return;
    uint results[STRIP];
    // The rows that two windows have in common go first, so that their comparisons are shared.
#pragma unroll
    for (int j = 0; j < STRIP; j++)
        results[j] = pack_levels(median_of_rows(sort_line(strip.lines[j | 1]),
                                                sort_line(strip.lines[(j | 1) + 1]),
                                                sort_line(strip.lines[j + j % 2 * 2])));
    store_strip_u8s(dst, dst_layout, &strip, results);
}
