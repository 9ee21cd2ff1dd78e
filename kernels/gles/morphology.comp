U8_OUTPUT(dst, 0)
U8_IMAGE(src, 1)
layout(location = 2) uniform int border;
layout(location = 3) uniform ivec4 shape;

ivec4 extreme(ivec4 a, ivec4 b, ivec4 c) {
#if DILATE
    return max(max(a, b), c);
#else
    return min(min(a, b), c);
#endif
}

ivec4 column_extremes(uvec3 above, uvec3 level, uvec3 below, int right) {
    return extreme(line_pixels(above, right), line_pixels(level, right), line_pixels(below, right));
}

// Four pixels span six columns, so the middle four are among the left and the right four.
void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    uvec3 above = src_line(item.at, -1, shape, border);
    uvec3 level = src_line(item.at, 0, shape, border);
    uvec3 below = src_line(item.at, 1, shape, border);
    ivec4 left = column_extremes(above, level, below, -1);
    ivec4 right = column_extremes(above, level, below, 1);
    dst_store(AT(dst, item.at), item.count, extreme(left, ivec4(left.yz, right.yz), right));
}
