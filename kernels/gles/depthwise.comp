#if U8
#define NUMBERS(words) ivec4(words)
#define ALIGNED_QUAD(i) src_load(i, 4)
#define VALUES(elements) (byte_values(elements, sign_bit) - image.w)
#define RESULTS(sums) requantise(ending, sums)
#else
#define NUMBERS(words) uintBitsToFloat(words)
#define ALIGNED_QUAD(i) src_load_aligned(i)
#define VALUES(elements) (elements)
#define RESULTS(sums) apply_ramp(ending, sums)
#endif
QUAD_OUTPUT(dst, 0)
QUAD_INPUT(src, 1)
TENSOR(readonly, filters, 2) // a row of biases, and then one for each tap
layout(location = 3) uniform Quad ending;
// The width and height of src, the outputs for each of its channels, and its zero point.
layout(location = 4) uniform ivec4 image;
layout(location = 5) uniform ivec4 window; // its width and height, and left and top padding
layout(location = 6) uniform ivec4 moves;  // the stride and the dilation
layout(location = 7) uniform int sign_bit;
layout(location = 8) uniform int height; // of dst
layout(location = 9) uniform ivec4 shape;

Quad gather(ivec4 at) {
    return Quad(src_get(at.x), src_get(at.y), src_get(at.z), src_get(at.w));
}

Quad filter_row(int channel, int row) {
    int index = AT(filters, ivec4(channel, row, 0, 0));
#if PLANAR
    return NUMBERS(uvec4(filters_words[index]));
#else
    return NUMBERS(filters_quads[index >> 2]);
#endif
}

#if defined(ENTRY_depthwise)

void main() {
    Item item = packed_item(shape, 4);
    if (item.count <= 0)
        return;
    ivec4 at = PLANAR != 0 ? item.at : item.at.yzxw;
    ivec4 lanes = min(ivec4(0, 1, 2, 3), item.count - 1);
    ivec2 corner = at.xy * moves.xy - window.zw;
    ivec4 channels = (PLANAR != 0 ? ivec4(at.z) : at.z + lanes) / image.z;
    Quad sums = filter_row(at.z, 0);
    for (int j = 0; j < window.y; j++) {
        int y = corner.y + j * moves.w;
        if (y < 0 || y >= image.y)
            continue;
        for (int i = 0; i < window.x; i++) {
            int x = corner.x + i * moves.z;
#if PLANAR
            ivec4 columns = x + lanes * moves.x;
            ivec4 nearest = clamp(columns, 0, image.x - 1);
            Quad found = VALUES(gather(AT(src, ivec4(0, y, channels.x, at.w)) + nearest));
            Quad values = mix(Quad(0), found, equal(columns, nearest));
#else
            if (x < 0 || x >= image.x)
                continue;
            int pixel = AT(src, ivec4(0, x, y, at.w));
            Quad values = VALUES(image.z == 1 ? src_load(pixel + at.z, item.count)
                                              : gather(pixel + channels));
#endif
            sums += values * filter_row(at.z, 1 + j * window.x + i);
        }
    }
    dst_store(AT(dst, item.at), item.count, RESULTS(sums));
}

#else

// The values under the three taps of a row of the window. Padding is read from the nearest pixel
// and then cleared, so that no test lies between the loads.
void load_line(ivec4 at, out Quad values[3]) {
    const int COLUMNS = PLANAR != 0 ? 3 * STRIDE + 3 : 3;
    int y = clamp(at.y, 0, image.y - 1);
    Quad columns[COLUMNS];
    for (int i = 0; i < COLUMNS; i++) {
        int x = clamp(at.x + i, 0, image.x - 1);
        Quad found = PLANAR != 0 ? Quad(src_get(AT(src, ivec4(x, y, at.zw))))
                                 : ALIGNED_QUAD(AT(src, ivec4(at.z, x, y, at.w)));
        columns[i] =
            mix(Quad(0), VALUES(found), equal(ivec4((x ^ at.x + i) | (y ^ at.y)), ivec4(0)));
    }
    for (int i = 0; i < 3; i++)
#if PLANAR
        values[i] = Quad(columns[i].x, columns[i + STRIDE].x, columns[i + 2 * STRIDE].x,
                         columns[i + 3 * STRIDE].x);
#else
        values[i] = columns[i];
#endif
}

void main() {
    Item item = packed_item(shape, 4);
    if (item.count <= 0)
        return;
    ivec4 at = (PLANAR != 0 ? item.at : item.at.yzxw) * ivec4(1, STRIP, 1, 1);
    ivec2 corner = at.xy * STRIDE - window.zw;
    Quad sums[STRIP], taps[1 + 9];
    for (int i = 0; i < taps.length(); i++)
        taps[i] = filter_row(at.z, i);
    for (int j = 0; j < STRIP; j++)
        sums[j] = taps[0];
    for (int line = 0; line < (STRIP - 1) * STRIDE + 3; line++) {
        Quad values[3];
        load_line(ivec4(corner.x, corner.y + line, at.zw), values);
        for (int j = 0; j < STRIP; j++) {
            int row = clamp(line - j * STRIDE, 0, 2);
            for (int i = 0; i < 3; i++)
                if (row == line - j * STRIDE)
                    sums[j] += values[i] * taps[1 + 3 * row + i];
        }
    }
    int to = AT(dst, PLANAR != 0 ? at : at.zxyw);
    for (int j = 0; j < STRIP; j++)
        if (at.y + j < height)
            dst_store(to + j * (PLANAR != 0 ? dst_layout.y : dst_layout.z), item.count,
                      RESULTS(sums[j]));
}

#endif
