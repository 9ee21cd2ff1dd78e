// Remap and WarpAffine. Positions are clamped into the plane, which replicates the border. A
// constant border is blended in afterwards.

#if defined(ENTRY_remap)
#define ENTRY remap
#define SOURCE_PARAMS TENSOR(const float, map_x), TENSOR(const float, map_y)
#define COORDINATES(axis, item) load_reals(AT(map_##axis, (int4)((item).at.xy, 0, 0)), (item).count)
#else
#define ENTRY warp_affine
#define SOURCE_PARAMS float4 row_x, float4 row_y
#define COORDINATES(axis, item) transformed(row_##axis, (item).at)

float4 transformed(float4 matrix_row, int4 at) {
    const float4 columns = convert_float4(at.x + (int4)(0, 1, 2, 3));
    return matrix_row.x * columns + (matrix_row.y * at.y + matrix_row.z);
}
#endif

// fmax() makes 0 of NaN.
float4 clamped(float4 position, int size) {
    return fmin(fmax(position, (float4)0), (float4)(size - 1));
}

// The plane's share falls from 1 to 0 over the pixel beyond either end.
float4 share(float4 position, float4 nearest) {
    return fmax(1 - fabs(position - nearest), (float4)0);
}

int4 sample(global const uchar *plane, int stride, int2 size, float4 x, float4 y, int border) {
#if !BILINEAR
    x = floor(x);
    y = floor(y);
#endif
    const float4 column = clamped(x, size.x);
    const float4 row = clamped(y, size.y);
#if BILINEAR
    float4 values =
        interpolate(plane, size.y > 1 ? stride : 0, between(column, size.x), between(row, size.y));
#else
    float4 values = biased_levels(plane, convert_int4(row) * stride + convert_int4(column), 0);
#endif
#if HAS_CONSTANT
    values = mix((float4)(BIAS + border), values, share(x, column) * share(y, row));
#endif
    return rounded_levels(values);
}

kernel void ENTRY(TENSOR(uchar, dst), TENSOR(const uchar, src), SOURCE_PARAMS, int border,
                  int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const float4 x = COORDINATES(x, item);
    const float4 y = COORDINATES(y, item);
    global const uchar *plane = AT(src, (int4)(0, 0, item.at.zw));
    store_u8s(AT(dst, item.at), item.count, sample(plane, src_layout.y, shape.xy, x, y, border));
}
