// The output comes as both types.
U8_STRIP_OUTPUT(bytes, 3)
S16_STRIP_OUTPUT(shorts, 4)
S32_INPUT(table, 5) // a row of SIDE weights for each of the mask's, or a separable mask's two
layout(location = 6) uniform ivec4 ending; // the divisor's reciprocal, and whether it is S16

const int SIDE = 2 * RADIUS + 1;

int weight(int row, int column) {
    return table_get(table_layout.x + row * SIDE + column);
}

// By a Reciprocal's factor and shift, for sums that are not negative.
ivec4 divide(ivec4 sums) {
    uvec4 high, low;
    umulExtended(uvec4(sums) << 2, uvec4(ending.x), high, low);
    return ivec4(high >> ending.y);
}

void add_products(out ivec4 sums[STRIP]) {
    for (int j = 0; j < STRIP; j++)
        sums[j] = ivec4(0);
#if SEPARABLE
    for (int y = 0; y < LINES; y++) {
        ivec4 across = ivec4(0);
        for (int x = 0; x < SIDE; x++)
            across += weight(0, x) * line_pixels(lines[y], x - RADIUS);
        for (int j = 0; j < STRIP; j++)
            if (j <= y && y - j < SIDE)
                sums[j] += weight(1, y - j) * across;
    }
#else
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            int factor = weight(y, x);
            for (int j = 0; j < STRIP; j++)
                sums[j] += factor * line_pixels(lines[y + j], x - RADIUS);
        }
#endif
}

void main() {
    if (!find_strip())
        return;
    load_lines();
    ivec4 sums[STRIP];
    add_products(sums);
    if (ending.z != 0) {
        uvec2 results[STRIP];
        for (int j = 0; j < STRIP; j++) {
            ivec4 values = clamp(sign(sums[j]) * divide(abs(sums[j])), -32768, 32767);
            results[j] = uvec2(pack_s16s(values.xy), pack_s16s(values.zw));
        }
        shorts_store_strip(results);
    } else {
        uint results[STRIP];
        for (int j = 0; j < STRIP; j++)
            results[j] = pack_levels(min(divide(max(sums[j], 0)), 255));
        bytes_store_strip(results);
    }
}
