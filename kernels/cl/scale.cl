#if U8
#define number uchar
#define load_number(address) convert_float(*(address))
#define store_numbers(address, count, values) store_u8s(address, count, convert_int4(rint(values)))
#elif S16
#define number short
#define load_number(address) convert_float(*(address))
#define store_numbers(address, count, values) store_s16s(address, count, convert_int4(rint(values)))
#else
#define number real
#define load_number load_real
#define store_numbers store_reals
#endif

typedef struct {
    global const number *data;
    int stride, width, height;
    bool has_constant_border;
    float border;
} Plane;

float pixel(Plane plane, int x, int y) {
    const int2 nearest = clamp((int2)(x, y), (int2)0, (int2)(plane.width - 1, plane.height - 1));
    const float value = load_number(plane.data + nearest.y * plane.stride + nearest.x);
    return plane.has_constant_border && (nearest.x != x || nearest.y != y) ? plane.border : value;
}

float4 pixels(Plane plane, int4 x, int y) {
    return (float4)(pixel(plane, x.s0, y), pixel(plane, x.s1, y), pixel(plane, x.s2, y),
                    pixel(plane, x.s3, y));
}

float4 interpolate_row(Plane plane, int4 x, int y, float4 fractions) {
    return mix(pixels(plane, x, y), pixels(plane, x + 1, y), fractions);
}

#if U8 || S16
// Pixels are raised by BIAS to make them unsigned. Before their sum can overflow, its whole
// multiples of the count move to the quotient.
#define BIAS 32768
float window_mean(Plane plane, int x, int y, int width, int height) {
    const uint count = width * height;
    uint quotient = 0;
    uint sum = 0;
    for (int down = 0; down < height; down++) {
        for (int right = 0; right < width; right++)
            sum += (int)pixel(plane, x + right, y + down) + BIAS;
        if (sum >= 1U << 30 || down == height - 1) {
            quotient += sum / count;
            sum %= count;
        }
    }
    const int below = (int)quotient - BIAS;
    return below < 0 && sum > 0 ? below + 1 : below;
}
#else
float window_mean(Plane plane, int x, int y, int width, int height) {
    float sum = 0;
    for (int down = 0; down < height; down++)
        for (int right = 0; right < width; right++)
            sum += pixel(plane, x + right, y + down);
    return sum / (width * height);
}
#endif

float4 window_means(Plane plane, int4 x, int y, int4 widths, int height, int count) {
    return (float4)(window_mean(plane, x.s0, y, widths.s0, height),
                    count > 1 ? window_mean(plane, x.s1, y, widths.s1, height) : 0,
                    count > 2 ? window_mean(plane, x.s2, y, widths.s2, height) : 0,
                    count > 3 ? window_mean(plane, x.s3, y, widths.s3, height) : 0);
}

// `columns` and `rows` come from tap_table() in the launch plan.
kernel void scale_rows(TENSOR(number, dst), TENSOR(const number, src), TENSOR(const int, columns),
                       TENSOR(const int, rows), int method, int has_constant_border, float border,
                       int4 src_shape, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const Plane plane = {AT(src, (int4)(0, 0, item.at.zw)),
                         src_layout.y,
                         src_shape.x,
                         src_shape.y,
                         has_constant_border,
                         border};
    const int4 x = load_s32s(AT(columns, (int4)(item.at.x, 0, 0, 0)), SPAN);
    const int y = *AT(rows, (int4)(item.at.y, 0, 0, 0));
    if (method == NEAREST) {
        store_numbers(AT(dst, item.at), item.count, pixels(plane, x, y));
        return;
    }
    const int4 across = load_s32s(AT(columns, (int4)(item.at.x, 1, 0, 0)), SPAN);
    const int down = *AT(rows, (int4)(item.at.y, 1, 0, 0));
    const float4 values =
        method == BILINEAR
            ? mix(interpolate_row(plane, x, y, as_float4(across)),
                  interpolate_row(plane, x, y + 1, as_float4(across)), as_float(down))
            : window_means(plane, x, y, across, down, item.count);
    store_numbers(AT(dst, item.at), item.count, values);
}
