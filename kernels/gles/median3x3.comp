U8_OUTPUT(dst, 0)
U8_IMAGE(src, 1)
layout(location = 2) uniform int border;
layout(location = 3) uniform ivec4 shape;

ivec4 lowest(ivec4 a, ivec4 b, ivec4 c) {
    return min(min(a, b), c);
}

ivec4 median(ivec4 a, ivec4 b, ivec4 c) {
    return max(min(a, b), min(max(a, b), c));
}

ivec4 highest(ivec4 a, ivec4 b, ivec4 c) {
    return max(max(a, b), c);
}

// Four pixels span six columns, so the middle four are among the left and the right four.
ivec4 between(ivec4 left, ivec4 right) {
    return ivec4(left.yz, right.yz);
}

// The median of nine is that of the columns' highest low, median middle and lowest high.
void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    ivec4 left[3];
    ivec4 right[3];
    for (int j = 0; j < 3; j++) {
        uvec3 line = src_line(item.at, j - 1, shape, border);
        left[j] = line_pixels(line, -1);
        right[j] = line_pixels(line, 1);
    }
    ivec4 left_low = lowest(left[0], left[1], left[2]);
    ivec4 right_low = lowest(right[0], right[1], right[2]);
    ivec4 left_middle = median(left[0], left[1], left[2]);
    ivec4 right_middle = median(right[0], right[1], right[2]);
    ivec4 left_high = highest(left[0], left[1], left[2]);
    ivec4 right_high = highest(right[0], right[1], right[2]);
    ivec4 low = highest(left_low, between(left_low, right_low), right_low);
    ivec4 middle = median(left_middle, between(left_middle, right_middle), right_middle);
    ivec4 high = lowest(left_high, between(left_high, right_high), right_high);
    dst_store(AT(dst, item.at), item.count, median(low, middle, high));
}
