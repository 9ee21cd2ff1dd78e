// Remap and WarpAffine. Positions are clamped into the plane, which replicates the border. A
// `border` that is not negative is a constant, and is blended in afterwards.

// fmax() makes 0 of NaN.
float4 clamped(float4 position, int size) {
    return fmin(fmax(position, (float4)0), (float4)(size - 1));
}

float4 fetch(global const uchar *plane, int4 at) {
    return (float4)(plane[at.s0], plane[at.s1], plane[at.s2], plane[at.s3]);
}

// The plane's share falls from 1 to 0 over the pixel beyond either end.
float4 share(float4 position, float4 nearest) {
    return fmax(1 - fabs(position - nearest), (float4)0);
}

int4 sample(global const uchar *plane, int stride, int2 size, float4 x, float4 y, int is_bilinear,
            int border) {
    if (!is_bilinear) {
        x = floor(x);
        y = floor(y);
    }
    const float4 column = clamped(x, size.x);
    const float4 row = clamped(y, size.y);
    const int4 left = convert_int4(column);
    const int4 top = convert_int4(row);
    float4 values = fetch(plane, top * stride + left);
    if (is_bilinear) {
        const int4 right = min(left + 1, (int4)(size.x - 1));
        const int4 below = min(top + 1, (int4)(size.y - 1)) * stride;
        const float4 across = column - convert_float4(left);
        values = mix(mix(values, fetch(plane, top * stride + right), across),
                     mix(fetch(plane, below + left), fetch(plane, below + right), across),
                     row - convert_float4(top));
    }
    if (border >= 0)
        values = mix((float4)border, values, share(x, column) * share(y, row));
    return convert_int4(values + 0.5F);
}

kernel void remap(TENSOR(uchar, dst), TENSOR(const uchar, src), TENSOR(const float, map_x),
                  TENSOR(const float, map_y), int is_bilinear, int border, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const float4 x = load_reals(AT(map_x, (int4)(item.at.xy, 0, 0)), item.count);
    const float4 y = load_reals(AT(map_y, (int4)(item.at.xy, 0, 0)), item.count);
    global const uchar *plane = AT(src, (int4)(0, 0, item.at.zw));
    store_u8s(AT(dst, item.at), item.count,
              sample(plane, src_layout.y, shape.xy, x, y, is_bilinear, border));
}

float4 coordinates(float4 matrix_row, int4 at) {
    const float4 columns = convert_float4(at.x + (int4)(0, 1, 2, 3));
    return matrix_row.x * columns + (matrix_row.y * at.y + matrix_row.z);
}

kernel void warp_affine(TENSOR(uchar, dst), TENSOR(const uchar, src), float4 row_x, float4 row_y,
                        int is_bilinear, int border, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const float4 x = coordinates(row_x, item.at);
    const float4 y = coordinates(row_y, item.at);
    global const uchar *plane = AT(src, (int4)(0, 0, item.at.zw));
    store_u8s(AT(dst, item.at), item.count,
              sample(plane, src_layout.y, shape.xy, x, y, is_bilinear, border));
}
