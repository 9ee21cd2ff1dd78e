#define KR 0.2126F
#define KB 0.0722F

// Four pixels, as R G B or as Y U V. A U or a V that pixels share is repeated.
typedef struct {
    float4 a, b, c;
} Pixels;

bool is_rgb(int format) {
    return format == RGB || format == RGBA;
}

bool shares_rows(int format) {
    return format == NV12 || format == NV21 || format == IYUV;
}

// Where the samples of the pixels from (x, y) start, in the first plane and in the others.
int4 first_place(int format, int x, int y) {
    const int samples = format == RGB ? 3 : format == RGBA ? 4 : 1;
    return (int4)(x * (format == YUYV || format == UYVY ? 2 : samples), y, 0, 0);
}

int4 chroma_place(int format, int x, int y) {
    if (format == GREY || is_rgb(format) || format == YUYV || format == UYVY)
        return (int4)0;
    return (int4)(format == IYUV ? x / 2 : x, shares_rows(format) ? y / 2 : y, 0, 0);
}

// Word number `word` of the first `bytes`.
float4 load_word(global const uchar *from, int word, int bytes) {
    return convert_float4(load_u8s(from + 4 * word, bytes - 4 * word));
}

uint rounded_word(float4 values) {
    return as_uint(convert_uchar4(clamp(values + 0.5F, (float4)0, (float4)255)));
}

void store_word(global uchar *to, int word, int bytes, float4 values) {
    store_u8s(to + 4 * word, bytes - 4 * word, convert_int4(as_uchar4(rounded_word(values))));
}

Pixels load_rgb(int format, global const uchar *from, int count) {
    const int bytes = count * (format == RGB ? 3 : 4);
    const float16 all = (float16)(load_word(from, 0, bytes), load_word(from, 1, bytes),
                                  load_word(from, 2, bytes), load_word(from, 3, bytes));
    return format == RGB ? (Pixels){all.s0369, all.s147a, all.s258b}
                         : (Pixels){all.s048c, all.s159d, all.s26ae};
}

Pixels load_pixels(int format, global const uchar *first, global const uchar *second,
                   global const uchar *third, int count) {
    if (is_rgb(format))
        return load_rgb(format, first, count);
    if (format == YUYV || format == UYVY) {
        const float8 all = (float8)(load_word(first, 0, 2 * count), load_word(first, 1, 2 * count));
        return format == YUYV ? (Pixels){all.even, all.s1155, all.s3377}
                              : (Pixels){all.odd, all.s0044, all.s2266};
    }
    const float4 luma = load_word(first, 0, count);
    if (format == GREY)
        return (Pixels){luma, (float4)128, (float4)128};
    const int bytes = format == IYUV ? count / 2 : count;
    const float4 u = load_word(second, 0, bytes);
    if (format == NV12 || format == NV21)
        return format == NV12 ? (Pixels){luma, u.xxzz, u.yyww} : (Pixels){luma, u.yyww, u.xxzz};
    const float4 v = load_word(third, 0, bytes);
    return format == IYUV ? (Pixels){luma, u.xxyy, v.xxyy} : (Pixels){luma, u, v};
}

Pixels convert(int from, int to, Pixels given) {
    if (is_rgb(from) == is_rgb(to))
        return given;
    if (is_rgb(from)) {
        const float4 luma = given.b + KR * (given.a - given.b) + KB * (given.c - given.b);
        return (Pixels){luma, 128 + (given.c - luma) * (0.5F / (1 - KB)),
                        128 + (given.a - luma) * (0.5F / (1 - KR))};
    }
    const float4 red = (given.c - 128) * (2 - 2 * KR);
    const float4 blue = (given.b - 128) * (2 - 2 * KB);
    return (Pixels){given.a + red, given.a - (KR * red + KB * blue) * (1 / (1 - KR - KB)),
                    given.a + blue};
}

// U V U V, for two pairs of columns.
float4 shared_chroma(Pixels pixels) {
    const float4 sums = (float4)(pixels.b.even + pixels.b.odd, pixels.c.even + pixels.c.odd);
    return 0.5F * sums.xzyw;
}

// All but the U and V that rows share.
void store_pixels(int format, global uchar *first, global uchar *second, global uchar *third,
                  int count, Pixels pixels) {
    const float16 all = (float16)(pixels.a, pixels.b, pixels.c, (float4)255);
    if (format == RGB) {
        store_word(first, 0, 3 * count, all.s0481);
        store_word(first, 1, 3 * count, all.s5926);
        store_word(first, 2, 3 * count, all.sa37b);
    } else if (format == RGBA && count == 4 && is_aligned(first, 16)) {
        *(global uint4 *)first = (uint4)(rounded_word(all.s048c), rounded_word(all.s159d),
                                         rounded_word(all.s26ae), rounded_word(all.s37bf));
    } else if (format == RGBA) {
        store_word(first, 0, 4 * count, all.s048c);
        store_word(first, 1, 4 * count, all.s159d);
        store_word(first, 2, 4 * count, all.s26ae);
        store_word(first, 3, 4 * count, all.s37bf);
    } else if (format == YUYV || format == UYVY) {
        const float8 both = (float8)(pixels.a, shared_chroma(pixels));
        store_word(first, 0, 2 * count, format == YUYV ? both.s0415 : both.s4051);
        store_word(first, 1, 2 * count, format == YUYV ? both.s2637 : both.s6273);
    } else {
        store_word(first, 0, count, pixels.a);
    }
    if (format == YUV444) {
        store_word(second, 0, count, pixels.b);
        store_word(third, 0, count, pixels.c);
    }
}

// `strips` has a row for each two of the image.
kernel void color_convert(TENSOR(uchar, dst), TENSOR(uchar, dst1), TENSOR(uchar, dst2),
                          TENSOR(const uchar, src), TENSOR(const uchar, src1),
                          TENSOR(const uchar, src2), int from, int to, int height, int4 strips) {
    const Item item = row_item(strips);
    if (item.count <= 0)
        return;
    const int x = item.at.x;
    float4 chroma = 0;
    for (int y = 2 * item.at.y; y < min(2 * item.at.y + 2, height); y++) {
        const int4 in = chroma_place(from, x, y);
        const int4 out = chroma_place(to, x, y);
        const Pixels given = load_pixels(from, AT(src, first_place(from, x, y)), AT(src1, in),
                                         AT(src2, in), item.count);
        const Pixels pixels = convert(from, to, given);
        store_pixels(to, AT(dst, first_place(to, x, y)), AT(dst1, out), AT(dst2, out), item.count,
                     pixels);
        chroma += 0.5F * shared_chroma(pixels);
    }
    const int4 out = chroma_place(to, x, 2 * item.at.y);
    if (to == IYUV) {
        store_word(AT(dst1, out), 0, item.count / 2, chroma.xzxz);
        store_word(AT(dst2, out), 0, item.count / 2, chroma.ywyw);
    } else if (shares_rows(to)) {
        store_word(AT(dst1, out), 0, item.count, to == NV12 ? chroma : chroma.yxwz);
    }
}
