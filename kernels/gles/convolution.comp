#if S16
S16_OUTPUT(dst, 0)
const ivec2 RANGE = ivec2(-32768, 32767);
#else
U8_OUTPUT(dst, 0)
const ivec2 RANGE = ivec2(0, 255);
#endif
U8_IMAGE(src, 1)
S32_INPUT(table, 2)
layout(location = 3) uniform ivec4 plan; // the mask's two radii and the divisor's reciprocal
layout(location = 4) uniform int border;
layout(location = 5) uniform ivec4 shape;

// Rows of the table of weights are centred on column REACH.
const int REACH = 4;
const int SIDE = 2 * REACH + 1;

int weight(int row, int offset) {
    return table_get(table_layout.x + row * SIDE + REACH + offset);
}

// Toward zero, by a Reciprocal's factor and shift.
ivec4 divide(ivec4 sums, ivec2 reciprocal) {
    uvec4 high, low;
    umulExtended(uvec4(abs(sums)) << 2, uvec4(reciprocal.x), high, low);
    return sign(sums) * ivec4(high >> reciprocal.y);
}

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    ivec4 sums = ivec4(0);
#if SEPARABLE
    int columns[SIDE + 3];
    for (int i = 0; i < SIDE + 3; i++)
        columns[i] = 0;
    for (int j = -plan.y; j <= plan.y; j++) {
        uvec3 line = src_line(item.at, j, shape, border);
        int factor = weight(1, j);
        for (int i = 0; i < SIDE + 3; i++)
            columns[i] += factor * line_pixel(line, i - REACH);
    }
    for (int i = 0; i < SIDE; i++)
        sums += weight(0, i - REACH) *
                ivec4(columns[i], columns[i + 1], columns[i + 2], columns[i + 3]);
#else
    for (int j = -plan.y; j <= plan.y; j++) {
        uvec3 line = src_line(item.at, j, shape, border);
        for (int i = -REACH; i <= REACH; i++)
            if (abs(i) <= plan.x)
                sums += weight(plan.y + j, i) * line_pixels(line, i);
    }
#endif
    dst_store(AT(dst, item.at), item.count, clamp(divide(sums, plan.zw), RANGE.x, RANGE.y));
}
