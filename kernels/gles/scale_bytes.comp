// These two come from pair_table() in the launch plan.
S32_INPUT(columns, 2)
S32_INPUT(rows, 3)
layout(location = 4) uniform int below;
layout(location = 5) uniform float border;
layout(location = 6) uniform int height;
layout(location = 7) uniform ivec4 strips;

uvec4 column_entries(int x, int table_row) {
    return columns_quads[AT(columns, ivec4(x, table_row, 0, 0)) >> 2];
}

uint row_entry(int y, int table_row) {
    return rows_words[AT(rows, ivec4(y, table_row, 0, 0))];
}

void main() {
    Item item = row_item(strips);
    if (item.count <= 0)
        return;
    int x = item.at.x;
    int top = item.at.y * STRIP;
    int plane = AT(src, ivec4(0, 0, item.at.zw));
    Between across = Between(ivec4(column_entries(x, 0)), uintBitsToFloat(column_entries(x, 1)));
    ivec4 levels[STRIP];
    for (int j = 0; j < STRIP; j++) {
        int y = top + j;
        Between down = Between(ivec4(row_entry(y, 0)), vec4(uintBitsToFloat(row_entry(y, 1))));
        vec4 values = interpolate(plane, below, across, down);
#if HAS_CONSTANT
        values = mix(vec4(BIAS + border), values,
                     uintBitsToFloat(column_entries(x, 2)) * uintBitsToFloat(row_entry(y, 2)));
#endif
        levels[j] = rounded_levels(values);
    }
    for (int j = 0; j < STRIP; j++)
        if (top + j < height)
            dst_store(AT(dst, ivec4(x, top + j, item.at.zw)), item.count, levels[j]);
}
