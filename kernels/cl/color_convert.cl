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

// Word number `word` of the first `bytes`. If IN_WORDS, rows start on a word and have whole fours
// of pixels.
float4 load_word(global const uchar *from, int word, int bytes) {
    const int count = bytes - 4 * word;
    if (IN_WORDS && count >= 4)
        return convert_float4(((global const uchar4 *)from)[word]);
    return convert_float4(load_u8s(from + 4 * word, count));
}

void store_bytes(global uchar *to, int word, int bytes, uint packed) {
    const int count = bytes - 4 * word;
    if (IN_WORDS && count >= 4)
        ((global uint *)to)[word] = packed;
    else
        store_u8s(to + 4 * word, count, convert_int4(as_uchar4(packed)));
}

uint rounded_word(float4 values) {
    return as_uint(convert_uchar4(clamp(values + 0.5F, (float4)0, (float4)255)));
}

void store_word(global uchar *to, int word, int bytes, float4 values) {
    store_bytes(to, word, bytes, rounded_word(values));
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

// All but the U and V that rows share. RGB only goes to `staged`.
void store_pixels(int format, global uchar *first, global uchar *second, global uchar *third,
                  local uint *staged, int count, Pixels pixels) {
    const float16 all = (float16)(pixels.a, pixels.b, pixels.c, (float4)255);
    if (format == RGB) {
        staged[0] = rounded_word(all.s0481);
        staged[1] = rounded_word(all.s5926);
        staged[2] = rounded_word(all.sa37b);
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

// Neighbouring work-items store neighbouring words. If each stored its own three, memory would be
// written in parts of lines, three times over.
void store_staged(global uchar *row, local const uint *staged, int width) {
    const int first = 3 * 4 * LOCAL_X * get_group_id(0);
#pragma unroll
    for (int i = 0; i < 3; i++) {
        const int word = i * LOCAL_X + get_local_id(0);
        store_bytes(row + first, word, 3 * width - first, staged[word]);
    }
}

void store_chroma(int format, global uchar *second, global uchar *third, int count, float4 chroma) {
    if (format == IYUV) {
        store_word(second, 0, count / 2, chroma.xzxz);
        store_word(third, 0, count / 2, chroma.ywyw);
    } else if (shares_rows(format)) {
        store_word(second, 0, count, format == NV12 ? chroma : chroma.yxwz);
    }
}

// `strips` has a row for each two of the image. An odd last row is done twice.
kernel void color_convert(TENSOR(uchar, dst), TENSOR(uchar, dst1), TENSOR(uchar, dst2),
                          TENSOR(const uchar, src), TENSOR(const uchar, src1),
                          TENSOR(const uchar, src2), int4 formats, int height, int4 strips) {
    local uint staged[2][LOCAL_Y][3 * LOCAL_X];
    const int from = FROM < 0 ? formats.x : FROM;
    const int to = TO < 0 ? formats.y : TO;
    const Item item = row_item(strips);
    const int x = item.at.x;
    const int rows[2] = {2 * item.at.y, min(2 * item.at.y + 1, height - 1)};
    if (item.count > 0) {
        const int count = IN_WORDS ? 4 : item.count;
        Pixels given[2];
#pragma unroll
        for (int i = 0; i < 2; i++) {
            const int4 in = chroma_place(from, x, rows[i]);
            given[i] = load_pixels(from, AT(src, first_place(from, x, rows[i])), AT(src1, in),
                                   AT(src2, in), count);
        }
        float4 chroma = 0;
#pragma unroll
        for (int i = 0; i < 2; i++) {
            const int4 out = chroma_place(to, x, rows[i]);
            const Pixels pixels = convert(from, to, given[i]);
            store_pixels(to, AT(dst, first_place(to, x, rows[i])), AT(dst1, out), AT(dst2, out),
                         staged[i][get_local_id(1)] + 3 * get_local_id(0), count, pixels);
            chroma += 0.5F * shared_chroma(pixels);
        }
        const int4 out = chroma_place(to, x, rows[0]);
        store_chroma(to, AT(dst1, out), AT(dst2, out), count, chroma);
    }
#if TO < 0 || TO == RGB
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (to == RGB && item.at.w == 0)
#pragma unroll
        for (int i = 0; i < 2; i++)
            store_staged(AT(dst, (int4)(0, rows[i], 0, 0)), staged[i][get_local_id(1)], strips.x);
}
