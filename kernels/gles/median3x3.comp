U8_STRIP_OUTPUT(dst, 3)

// Three pixels in order, for each of four windows.
struct Sorted {
    ivec4 low, middle, high;
};

// The third, put in order with two that are.
Sorted insert(ivec4 low, ivec4 high, ivec4 third) {
    return Sorted(min(low, third), min(max(low, third), high), max(high, third));
}

// Neighbouring windows have two columns in common.
Sorted sort_line(uvec3 line) {
    ivec4 left = line_pixels(line, -1);
    ivec4 right = line_pixels(line, 1);
    return insert(min(left.yw, right.xz).xxyy, max(left.yw, right.xz).xxyy,
                  ivec4(left.x, right.y, left.z, right.w));
}

ivec4 median(ivec4 a, ivec4 b, ivec4 c) {
    return insert(min(a, b), max(a, b), c).middle;
}

// The median of nine is that of the rows' highest low, median middle and lowest high.
ivec4 median_of_rows(Sorted a, Sorted b, Sorted c) {
    return median(max(max(a.low, b.low), c.low), median(a.middle, b.middle, c.middle),
                  min(min(a.high, b.high), c.high));
}

void main() {
    if (!find_strip())
        return;
    load_lines();
    Sorted rows[LINES];
    for (int j = 0; j < LINES; j++)
        rows[j] = sort_line(lines[j]);
    // The rows that two windows have in common go first, so that their comparisons are shared.
    uint results[STRIP];
    for (int j = 0; j < STRIP; j++)
        results[j] =
            pack_levels(median_of_rows(rows[j | 1], rows[(j | 1) + 1], rows[j + j % 2 * 2]));
    dst_store_strip(results);
}
