#if QUANTISED
U8_OUTPUT(dst, 0)
U8_INPUT(src, 1)
#define number4 ivec4
#define NUMBERS(words) ivec4(words)
#define VALUES(elements) (byte_values(elements, sign_bit) - image.w)
#define RESULTS(sums) requantise(ending, sums)
#else
REAL_OUTPUT(dst, 0)
REAL_INPUT(src, 1)
#define number4 vec4
#define NUMBERS(words) uintBitsToFloat(words)
#define VALUES(elements) (elements)
#define RESULTS(sums) apply_ramp(ending, sums)
#endif
TENSOR(readonly, filters, 2) // a row of biases, and then one for each tap
layout(location = 3) uniform number4 ending;
// The width and height of src, the outputs for each of its channels, and its zero point.
layout(location = 4) uniform ivec4 image;
layout(location = 5) uniform ivec4 window; // its width and height, and left and top padding
layout(location = 6) uniform ivec4 moves;  // the stride and the dilation
layout(location = 7) uniform int sign_bit;
layout(location = 8) uniform ivec4 shape;

number4 gather(ivec4 at) {
    return number4(src_get(at.x), src_get(at.y), src_get(at.z), src_get(at.w));
}

number4 filter_row(int channel, int row) {
    int index = AT(filters, ivec4(channel, row, 0, 0));
#if PLANAR
    return NUMBERS(uvec4(filters_words[index]));
#else
    return NUMBERS(filters_quads[index >> 2]);
#endif
}

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    ivec4 at = PLANAR != 0 ? item.at : item.at.yzxw;
    ivec4 lanes = min(ivec4(0, 1, 2, 3), item.count - 1);
    ivec2 corner = at.xy * moves.xy - window.zw;
    ivec4 channels = (PLANAR != 0 ? ivec4(at.z) : at.z + lanes) / image.z;
    number4 sums = filter_row(at.z, 0);
    for (int j = 0; j < window.y; j++) {
        int y = corner.y + j * moves.w;
        if (y < 0 || y >= image.y)
            continue;
        for (int i = 0; i < window.x; i++) {
            int x = corner.x + i * moves.z;
#if PLANAR
            ivec4 columns = x + lanes * moves.x;
            ivec4 nearest = clamp(columns, 0, image.x - 1);
            number4 found = VALUES(gather(AT(src, ivec4(0, y, channels.x, at.w)) + nearest));
            number4 values = mix(number4(0), found, equal(columns, nearest));
#else
            if (x < 0 || x >= image.x)
                continue;
            int pixel = AT(src, ivec4(0, x, y, at.w));
            number4 values = VALUES(image.z == 1 ? src_load(pixel + at.z, item.count)
                                                 : gather(pixel + channels));
#endif
            sums += values * filter_row(at.z, 1 + j * window.x + i);
        }
    }
    dst_store(AT(dst, item.at), item.count, RESULTS(sums));
}
