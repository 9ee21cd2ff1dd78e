#if U8
U8_OUTPUT(dst, 0)
U8_INPUT(src, 1)
#define stored(values) ivec4(roundEven(values))
#elif S16
S16_OUTPUT(dst, 0)
S16_INPUT(src, 1)
#define stored(values) ivec4(roundEven(values))
#else
REAL_OUTPUT(dst, 0)
REAL_INPUT(src, 1)
#define stored(values) (values)
#endif
// These two come from tap_table() in the launch plan.
S32_INPUT(columns, 2)
S32_INPUT(rows, 3)
layout(location = 4) uniform int method;
layout(location = 5) uniform int has_constant_border;
layout(location = 6) uniform float border;
layout(location = 7) uniform ivec4 src_shape;
layout(location = 8) uniform ivec4 shape;

// `plane` is the index of the input plane's first pixel.
float pixel(int plane, int x, int y) {
    ivec2 nearest = clamp(ivec2(x, y), ivec2(0), src_shape.xy - 1);
    float value = float(src_get(plane + nearest.y * src_layout.y + nearest.x));
    return has_constant_border != 0 && nearest != ivec2(x, y) ? border : value;
}

vec4 pixels(int plane, ivec4 x, int y) {
    return vec4(pixel(plane, x[0], y), pixel(plane, x[1], y), pixel(plane, x[2], y),
                pixel(plane, x[3], y));
}

vec4 interpolate_row(int plane, ivec4 x, int y, vec4 fractions) {
    return mix(pixels(plane, x, y), pixels(plane, x + 1, y), fractions);
}

#if U8 || S16
// Pixels are raised by BIAS to make them unsigned. Before their sum can overflow, its whole
// multiples of the count move to the quotient.
const int BIAS = 32768;
float window_mean(int plane, int x, int y, int width, int height) {
    uint count = uint(width * height);
    uint quotient = 0u;
    uint sum = 0u;
    for (int down = 0; down < height; down++) {
        for (int right = 0; right < width; right++)
            sum += uint(int(pixel(plane, x + right, y + down)) + BIAS);
        if (sum >= 1u << 30 || down == height - 1) {
            quotient += sum / count;
            sum %= count;
        }
    }
    int below = int(quotient) - BIAS;
    return float(below < 0 && sum > 0u ? below + 1 : below);
}
#else
float window_mean(int plane, int x, int y, int width, int height) {
    float sum = 0.0;
    for (int down = 0; down < height; down++)
        for (int right = 0; right < width; right++)
            sum += pixel(plane, x + right, y + down);
    return sum / float(width * height);
}
#endif

vec4 window_means(int plane, ivec4 x, int y, ivec4 widths, int height, int count) {
    vec4 means = vec4(0.0);
    for (int i = 0; i < SPAN; i++)
        if (i < count)
            means[i] = window_mean(plane, x[i], y, widths[i], height);
    return means;
}

vec4 resample(Item item) {
    int plane = AT(src, ivec4(0, 0, item.at.zw));
    ivec4 x = columns_load(AT(columns, ivec4(item.at.x, 0, 0, 0)), SPAN);
    int y = rows_get(AT(rows, ivec4(item.at.y, 0, 0, 0)));
    if (method == NEAREST)
        return pixels(plane, x, y);
    ivec4 across = columns_load(AT(columns, ivec4(item.at.x, 1, 0, 0)), SPAN);
    int down = rows_get(AT(rows, ivec4(item.at.y, 1, 0, 0)));
    if (method == BILINEAR)
        return mix(interpolate_row(plane, x, y, intBitsToFloat(across)),
                   interpolate_row(plane, x, y + 1, intBitsToFloat(across)), intBitsToFloat(down));
    return window_means(plane, x, y, across, down, item.count);
}

void main() {
    Item item = row_item(shape);
    if (item.count > 0)
        dst_store(AT(dst, item.at), item.count, stored(resample(item)));
}
