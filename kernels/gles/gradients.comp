S16_OUTPUT(dx, 0)
S16_OUTPUT(dy, 1)
U8_IMAGE(src, 2)
layout(location = 3) uniform int border;
layout(location = 4) uniform ivec4 shape;

// Smooths by (SIDE CENTRE SIDE). The two masks share their corners, as the sum and the difference
// of the diagonals.
void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    uvec3 above = src_line(item.at, -1, shape, border);
    uvec3 level = src_line(item.at, 0, shape, border);
    uvec3 below = src_line(item.at, 1, shape, border);
    ivec4 falling = line_pixels(below, 1) - line_pixels(above, -1);
    ivec4 rising = line_pixels(above, 1) - line_pixels(below, -1);
    ivec4 across = line_pixels(level, 1) - line_pixels(level, -1);
    ivec4 down = line_pixels(below, 0) - line_pixels(above, 0);
    dx_store(AT(dx, item.at), item.count, SIDE * (falling + rising) + CENTRE * across);
    dy_store(AT(dy, item.at), item.count, SIDE * (falling - rising) + CENTRE * down);
}
