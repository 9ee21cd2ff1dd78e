// `filters` has a row of biases and then one for each tap.
//
//   input    the width and height of src, the outputs for each of its channels, and its zero point
//   window   its width and height, and the padding at the left and the top
//   moves    the stride and the dilation

#if QUANTISED
#define element uchar
#define number int
#define number4 int4
#define load_element(address) (*(address))
#define load_elements load_u8s
#define VALUES(elements) (byte_values(elements, sign_bit) - input.w)
#define store_results(address, count, sums) store_u8s(address, count, requantise(ending, sums))
#else
#define element real
#define number float
#define number4 float4
#define load_element load_real
#define load_elements load_reals
#define VALUES(elements) (elements)
#define store_results(address, count, sums) store_reals(address, count, apply_ramp(ending, sums))
#endif

number4 gather(global const element *row, int4 at) {
    return (number4)(load_element(row + at.x), load_element(row + at.y), load_element(row + at.z),
                     load_element(row + at.w));
}

kernel void depthwise(TENSOR(element, dst), TENSOR(const element, src),
                      TENSOR(const number, filters), number4 ending, int4 input, int4 window,
                      int4 moves, int sign_bit, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const int4 at = PLANAR ? item.at : item.at.yzxw;
    const int4 lanes = min((int4)(0, 1, 2, 3), (int4)(item.count - 1));
    const int2 corner = at.xy * moves.xy - window.zw;
    filters += filters_layout.x + at.z;
#if PLANAR
#define FILTER(row) ((number4)filters[(row)*filters_layout.y])
    const int channel = at.z / input.z;
#else
#define FILTER(row) (*(global const number4 *)(filters + (row)*filters_layout.y))
    const int4 channels = (at.z + lanes) / input.z;
#endif
    number4 sums = FILTER(0);
    for (int j = 0; j < window.y; j++) {
        const int y = corner.y + j * moves.w;
        if (y < 0 || y >= input.y)
            continue;
        for (int i = 0; i < window.x; i++) {
            const int x = corner.x + i * moves.z;
#if PLANAR
            const int4 columns = x + lanes * moves.x;
            const int4 nearest = clamp(columns, (int4)0, (int4)(input.x - 1));
            const number4 found = VALUES(gather(AT(src, (int4)(0, y, channel, at.w)), nearest));
            const number4 values = select((number4)0, found, columns == nearest);
#else
            if (x < 0 || x >= input.x)
                continue;
            global const element *pixel = AT(src, (int4)(0, x, y, at.w));
            const number4 values = VALUES(input.z == 1 ? load_elements(pixel + at.z, item.count)
                                                       : gather(pixel, channels));
#endif
            sums += values * FILTER(1 + j * window.x + i);
        }
    }
    store_results(AT(dst, item.at), item.count, sums);
}
