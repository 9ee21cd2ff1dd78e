// A work-item takes a column of four rows.
kernel void interleave(GATHER_PARAMS, int height, int4 shape) {
    const Item item = row_item(shape);
    const int4 rows = 4 * item.at.y + (int4)(0, 1, 2, 3);
    const int top = element_index(src_layout, (int4)(item.at.x / 4, 0, item.at.zw));
    GATHER(item, rows < height ? top + rows * src_layout.y : (int4)(ZERO));
}
