// `columns` and `rows` come from pair_table() in the launch plan.
kernel void scale_bytes(TENSOR(uchar, dst), TENSOR(const uchar, src), TENSOR(const int, columns),
                        TENSOR(const int, rows), int below, float border, int height, int4 strips) {
    const Item item = row_item(strips);
    if (item.count <= 0)
        return;
    global const uchar *plane = AT(src, (int4)(0, 0, item.at.zw));
    global const int *column = AT(columns, (int4)(item.at.x, 0, 0, 0));
    const Between across = {load_s32s(column, 4),
                            as_float4(load_s32s(column + columns_layout.y, 4))};
    const int top = item.at.y * STRIP;
    int4 levels[STRIP];
#pragma unroll
    for (int j = 0; j < STRIP; j++) {
        global const int *row = AT(rows, (int4)(top + j, 0, 0, 0));
        const Between down = {(int4)row[0], (float4)as_float(row[rows_layout.y])};
        float4 values = interpolate(plane, below, across, down);
#if HAS_CONSTANT
        values = mix((float4)(BIAS + border), values,
                     as_float4(load_s32s(column + 2 * columns_layout.y, 4)) *
                         as_float(row[2 * rows_layout.y]));
#endif
        levels[j] = rounded_levels(values);
    }
#pragma unroll
    for (int j = 0; j < STRIP; j++)
        if (top + j < height)
            store_u8s(AT(dst, (int4)(item.at.x, top + j, item.at.zw)), item.count, levels[j]);
}
