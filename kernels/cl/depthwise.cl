// `filters` has a row of biases and then one for each tap.
//
//   input    the width and height of src, the outputs for each of its channels, and its zero point
//   window   its width and height, and the padding at the left and the top
//   moves    the stride and the dilation
//   height   that of dst

#if U8
#define value int
#define load_element(address) (*(address))
#define load_aligned_quad(address) convert_int4(*(global const uchar4 *)(address))
#define VALUES(elements) (byte_values(elements, sign_bit) - input.w)
#define RESULTS(sums) requantise(ending, sums)
#else
#define value float
#define load_element load_real
#define load_aligned_quad load_aligned_reals
#define VALUES(elements) (elements)
#define RESULTS(sums) apply_ramp(ending, sums)
#endif

#define DEPTHWISE_PARAMS                                                                       \
    TENSOR(number, dst), TENSOR(const number, src), TENSOR(const value, filters), Quad ending, \
        int4 input, int4 window, int4 moves, int sign_bit, int height, int4 shape

Quad gather(global const number *row, int4 at) {
    return (Quad)(load_element(row + at.x), load_element(row + at.y), load_element(row + at.z),
                  load_element(row + at.w));
}

Quad filter_row(TENSOR(const value, filters), int channel, int row) {
    global const value *from = AT(filters, (int4)(channel, row, 0, 0));
    return PLANAR ? (Quad)*from : *(global const Quad *)from;
}

#if defined(ENTRY_depthwise)

kernel void depthwise(DEPTHWISE_PARAMS) {
    const Item item = packed_item(shape, 4);
    if (item.count <= 0)
        return;
    const int4 at = PLANAR ? item.at : item.at.yzxw;
    const int4 lanes = min((int4)(0, 1, 2, 3), (int4)(item.count - 1));
    const int2 corner = at.xy * moves.xy - window.zw;
    const int4 channels = (PLANAR ? at.zzzz : at.z + lanes) / input.z;
    Quad sums = filter_row(filters, filters_layout, at.z, 0);
    for (int j = 0; j < window.y; j++) {
        const int y = corner.y + j * moves.w;
        if (y < 0 || y >= input.y)
            continue;
        for (int i = 0; i < window.x; i++) {
            const int x = corner.x + i * moves.z;
#if PLANAR
            const int4 columns = x + lanes * moves.x;
            const int4 nearest = clamp(columns, (int4)0, (int4)(input.x - 1));
            const Quad found = VALUES(gather(AT(src, (int4)(0, y, channels.x, at.w)), nearest));
            const Quad values = select((Quad)0, found, columns == nearest);
#else
            if (x < 0 || x >= input.x)
                continue;
            global const number *pixel = AT(src, (int4)(0, x, y, at.w));
            const Quad values = VALUES(input.z == 1 ? load_quad(pixel + at.z, item.count)
                                                    : gather(pixel, channels));
#endif
            sums += values * filter_row(filters, filters_layout, at.z, 1 + j * window.x + i);
        }
    }
    store_quad(AT(dst, item.at), item.count, RESULTS(sums));
}

#else

// Padding is read from the nearest pixel and then cleared, so that no test lies between the loads.
kernel void depthwise_3x3(DEPTHWISE_PARAMS) {
    const Item item = packed_item(shape, 4);
    if (item.count <= 0)
        return;
    const int4 at = (PLANAR ? item.at : item.at.yzxw) * (int4)(1, STRIP, 1, 1);
    const int2 corner = at.xy * STRIDE - window.zw;
    Quad sums[STRIP];
#pragma unroll
    for (int j = 0; j < STRIP; j++)
        sums[j] = filter_row(filters, filters_layout, at.z, 0);
#pragma unroll
    for (int line = 0; line < (STRIP - 1) * STRIDE + 3; line++) {
        const int y = clamp(corner.y + line, 0, input.y - 1);
#pragma unroll
        for (int i = 0; i < 3; i++) {
            const int4 columns = corner.x + i + (int4)(0, 1, 2, 3) * (PLANAR ? STRIDE : 0);
            const int4 nearest = clamp(columns, (int4)0, (int4)(input.x - 1));
            const Quad found = PLANAR
                                   ? gather(AT(src, (int4)(0, y, at.zw)), nearest)
                                   : load_aligned_quad(AT(src, (int4)(at.z, nearest.x, y, at.w)));
            const int4 moved = (columns ^ nearest) | (y ^ (corner.y + line));
            const Quad values = select((Quad)0, VALUES(found), moved == 0);
#pragma unroll
            for (int j = 0; j < STRIP; j++) {
                const int row = line - j * STRIDE;
                if (row >= 0 && row < 3)
                    sums[j] += values * filter_row(filters, filters_layout, at.z, 1 + 3 * row + i);
            }
        }
    }
    global number *to = AT(dst, PLANAR ? at : at.zxyw);
#pragma unroll
    for (int j = 0; j < STRIP; j++)
        if (at.y + j < height)
            store_quad(to + j * (PLANAR ? dst_layout.y : dst_layout.z), item.count,
                       RESULTS(sums[j]));
}

#endif
