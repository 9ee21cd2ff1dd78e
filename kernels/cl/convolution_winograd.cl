// The transforms of WINOGRAD_4X4 in reference/winograd.h. `sums` is an image in the layer's layout,
// with a pixel for each tile, and all channels again for each of the 36 elements of a square.

#if defined(ENTRY_winograd_input)

// x = B' x, for six values that lie `pitch` apart.
void transform(float *x, int pitch) {
    const float a = x[0], b = x[pitch], c = x[2 * pitch];
    const float d = x[3 * pitch], e = x[4 * pitch], f = x[5 * pitch];
    const float2 even = e - (float2)(2.25F, 0.5625F) * c;
    const float2 odd = (float2)(0.75F, 1.5F) * d - (float2)(1.6875F, 0.84375F) * b;
    x[0] = 1.265625F * a - 2.8125F * c + e;
    x[pitch] = even.x + odd.x;
    x[2 * pitch] = even.x - odd.x;
    x[3 * pitch] = even.y + odd.y;
    x[4 * pitch] = even.y - odd.y;
    x[5 * pitch] = 1.265625F * b - 2.8125F * d + f;
}

// A work-item takes one channel of a tile.
kernel void winograd_input(LAYER_PARAMETERS, int4 grid) {
    const Layer layer = LAYER;
    const int4 tile = layout_point(&layer, grid);
    if (tile.w >= grid.w)
        return;
    float square[36];
#pragma unroll
    for (int i = 0; i < 36; i++) {
        const int4 at = (int4)(4 * tile.xy - layer.pad + (int2)(i % 6, i / 6), tile.zw);
        square[i] = has_pixel(&layer, at.xy) ? load_real(AT(src, stored(&layer, at))) : 0;
    }
#pragma unroll
    for (int i = 0; i < 6; i++)
        transform(square + 6 * i, 1);
#pragma unroll
    for (int i = 0; i < 6; i++)
        transform(square + i, 6);
#pragma unroll
    for (int i = 0; i < 36; i++)
        *AT(sums, stored(&layer, tile + (int4)(0, 0, i * src_shape.z, 0))) = square[i];
}

#elif defined(ENTRY_winograd_output)

// y = A' x. The four results lie `pitch` apart.
void transform(const float4 *x, float4 *y, int pitch) {
    const float4 near_sum = x[1] + x[2], near_difference = x[1] - x[2];
    const float4 far_sum = x[3] + x[4], far_difference = x[3] - x[4];
    y[0] = x[0] + near_sum + far_sum;
    y[pitch] = 0.75F * near_difference + 1.5F * far_difference;
    y[2 * pitch] = 0.5625F * near_sum + 2.25F * far_sum;
    y[3 * pitch] = 0.421875F * near_difference + 3.375F * far_difference + x[5];
}

// A work-item takes four channels of a tile.
kernel void winograd_output(LAYER_PARAMETERS, int4 grid) {
    const Layer layer = LAYER;
    const int4 tile = layout_point(&layer, grid) * (int4)(1, 1, 4, 1);
    if (tile.w >= grid.w)
        return;
    const int pitch = layer.is_nhwc ? 1 : sums_layout.z;
    const int4 offsets = (quad_channels(&layer, tile.z) - tile.z) * pitch;
    global const float *from = AT(sums, stored(&layer, tile));
    float4 rows[4 * 6], line[6];
#pragma unroll
    for (int x = 0; x < 6; x++) {
#pragma unroll
        for (int y = 0; y < 6; y++)
            line[y] = gather_floats(from + (6 * y + x) * dst_shape.z * pitch, offsets);
        transform(line, rows + x, 6);
    }
#pragma unroll
    for (int y = 0; y < 4; y++) {
        const int4 at = (int4)(4 * tile.x, 4 * tile.y + y, tile.zw);
        transform(rows + 6 * y, line, 1);
        if (at.y < dst_shape.y)
            store_block(&layer, at, dst_shape.z - at.z, line);
    }
}

#endif
