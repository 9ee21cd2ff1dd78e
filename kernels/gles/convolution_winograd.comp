// The transforms of WINOGRAD_4X4 in reference/winograd.h. `sums` is an image in the layer's layout,
// with a pixel for each tile, and all channels again for each of the 36 elements of a square.

layout(location = 10) uniform ivec4 grid;

#if defined(ENTRY_winograd_input)

ARRAY(writeonly, float, sums, 2)

float square[36];

// x = B' x, for six values of the square that lie `pitch` apart.
void transform(int first, int pitch) {
    float a = square[first], b = square[first + pitch], c = square[first + 2 * pitch];
    float d = square[first + 3 * pitch], e = square[first + 4 * pitch];
    vec2 even = e - vec2(2.25, 0.5625) * c;
    vec2 odd = vec2(0.75, 1.5) * d - vec2(1.6875, 0.84375) * b;
    square[first] = 1.265625 * a - 2.8125 * c + e;
    square[first + pitch] = even.x + odd.x;
    square[first + 2 * pitch] = even.x - odd.x;
    square[first + 3 * pitch] = even.y + odd.y;
    square[first + 4 * pitch] = even.y - odd.y;
    square[first + 5 * pitch] += 1.265625 * b - 2.8125 * d;
}

// A work-item takes one channel of a tile.
void main() {
    ivec4 tile = layout_point(grid);
    if (tile.w >= grid.w)
        return;
    for (int y = 0; y < 6; y++) {
        for (int x = 0; x < 6; x++) {
            ivec4 at = ivec4(4 * tile.xy - PAD + ivec2(x, y), tile.zw);
            square[6 * y + x] = has_pixel(at.xy) ? src_get(AT(src, stored(at))) : 0.0;
        }
        transform(6 * y, 1);
    }
    for (int x = 0; x < 6; x++) {
        transform(x, 6);
        for (int i = x; i < 36; i += 6)
            sums_array[AT(sums, stored(tile + ivec4(0, 0, i * src_shape.z, 0)))] = square[i];
    }
}

#elif defined(ENTRY_winograd_output)

SUMS_INPUT

// A' x.
mat4 transform(vec4 x[6]) {
    vec4 near_sum = x[1] + x[2], near_difference = x[1] - x[2];
    vec4 far_sum = x[3] + x[4], far_difference = x[3] - x[4];
    return mat4(x[0] + near_sum + far_sum, 0.75 * near_difference + 1.5 * far_difference,
                0.5625 * near_sum + 2.25 * far_sum,
                0.421875 * near_difference + 3.375 * far_difference + x[5]);
}

// A work-item takes four channels of a tile.
void main() {
    ivec4 tile = layout_point(grid) * ivec4(1, 1, 4, 1);
    if (tile.w >= grid.w)
        return;
    int pitch = IS_NHWC ? 1 : sums_layout.z;
    ivec4 from = AT(sums, stored(tile)) + (quad_channels(tile.z) - tile.z) * pitch;
    mat4 columns[6];
    vec4 line[6];
    for (int x = 0; x < 6; x++) {
        for (int y = 0; y < 6; y++)
            line[y] = gather_sums(from + (6 * y + x) * dst_shape.z * pitch);
        columns[x] = transform(line);
    }
    for (int y = 0; y < 4; y++) {
        ivec4 at = ivec4(4 * tile.x, 4 * tile.y + y, tile.zw);
        for (int x = 0; x < 6; x++)
            line[x] = columns[x][y];
        if (at.y < dst_shape.y)
            store_block(at, dst_shape.z - at.z, transform(line));
    }
}

#endif
