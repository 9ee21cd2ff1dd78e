// Eight pixels of a row of the blur, parted as halving needs them.
typedef struct {
    int4 even, odd;
} Blur;

// Sixteen pixels of a row, from four before `at`. Past the row's end, the border only repeats.
uint4 long_line(global const uchar *src, int4 src_layout, int4 at, int down, int4 size,
                int border) {
    const uint3 line = LOAD_LINE(src, at, down, size, border);
    if (at.x + 4 >= size.x)
        return line.xyzz;
    return (uint4)(line, LOAD_LINE(src, at + (int4)(4, 0, 0, 0), down, size, border).z);
}

int4 binomial_sum(int4 a, int4 b, int4 c, int4 d, int4 e) {
    return a + e + 4 * (b + d) + 6 * c;
}

// No sum down the columns passes 16 bits, so a word holds two: of even columns, or of odd ones.
Blur blur_from(global const uchar *src, int4 src_layout, int4 at, int4 size, int border) {
    uint4 even_pairs = (uint4)(0);
    uint4 odd_pairs = (uint4)(0);
#pragma unroll
    for (int j = -2; j <= 2; j++) {
        const uint weight = j == 0 ? 6U : j == 1 || j == -1 ? 4U : 1U;
        const uint4 line = long_line(src, src_layout, at, j, size, border);
        even_pairs += weight * (line & 0x00FF00FFU);
        odd_pairs += weight * (line >> 8 & 0x00FF00FFU);
    }
    const int8 even = convert_int8(as_ushort8(even_pairs));
    const int8 odd = convert_int8(as_ushort8(odd_pairs));
    const Blur blur = {binomial_sum(even.s1234, odd.s1234, even.s2345, odd.s2345, even.s3456) >> 8,
                       binomial_sum(odd.s1234, even.s2345, odd.s2345, even.s3456, odd.s3456) >> 8};
    return blur;
}

// Of a line of `size` pixels, the next level keeps the even ones or the odd ones.
int phase(int size) {
    return 1 - (size & 1);
}

#if defined(ENTRY_halve)
// `shape` is that of `next`, and `size` that of `src`.
kernel void halve(TENSOR(const uchar, src), TENSOR(uchar, next), TENSOR(uchar, copy), int copies,
                  int4 size, int border, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const int4 corner = item.at * (int4)(2, 2, 1, 1);
    const Blur blur =
        blur_from(src, src_layout, corner + (int4)(0, phase(size.y), 0, 0), size, border);
    store_u8s(AT(next, item.at), item.count, phase(size.x) ? blur.odd : blur.even);
    if (!copies)
        return;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        const int4 at = corner + (int4)(i % 2 * 4, i / 2, 0, 0);
        if (at.x < size.x && at.y < size.y)
            store_u8s(AT(copy, at), size.x - at.x, load_u8s(AT(src, at), size.x - at.x));
    }
}
#else
#if IS_LAST
typedef short Next; // the residue
#else
typedef uchar Next;
#endif

kernel void split(TENSOR(const uchar, src), TENSOR(Next, next), TENSOR(short, detail), int border,
                  int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const Blur blur = blur_from(src, src_layout, item.at, shape, border);
#pragma unroll
    for (int x = 0; x < SPAN; x += 4) {
        const int4 at = item.at + (int4)(x, 0, 0, 0);
        const int count = item.count - x;
        const int4 pixels = x == 0 ? (int4)(blur.even.lo, blur.odd.lo).xzyw
                                   : (int4)(blur.even.hi, blur.odd.hi).xzyw;
        store_s16s(AT(detail, at), count, load_u8s(AT(src, at), count) - pixels);
#if IS_LAST
        store_s16s(AT(next, at), count, pixels);
#endif
    }
#if !IS_LAST
    if ((item.at.y & 1) == phase(shape.y))
        store_u8s(AT(next, item.at >> (int4)(1, 1, 0, 0)), (item.count + 1) / 2,
                  phase(shape.x) ? blur.odd : blur.even);
#endif
}
#endif
