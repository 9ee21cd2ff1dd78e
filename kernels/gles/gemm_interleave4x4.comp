layout(location = 3) uniform int height;
layout(location = 4) uniform ivec4 shape;

// A work-item takes a column of four rows.
void main() {
    Item item = row_item(shape);
    ivec4 rows = 4 * item.at.y + ivec4(0, 1, 2, 3);
    int top = AT(src, ivec4(item.at.x / 4, 0, item.at.zw));
    gather(item, mix(ivec4(ZERO), top + rows * src_layout.y, lessThan(rows, ivec4(height))));
}
