uint rounded_word(vec4 values) {
    return pack_u8s(ivec4(clamp(values + 0.5, 0.0, 255.0)));
}

// A plane takes one storage block, where the prelude's tensors take two, so that six fit. Its
// functions take the word at byte x of row y, of which the first `count` bytes are in the row.
// With none, a load gives another word, so that no test keeps loads apart.
// clang-format off
#define PLANE(access, name, place) \
    layout(std430, binding = place) access buffer name##_block { uint name##_words[]; }; \
    layout(location = place) uniform ivec4 name##_layout;
#define INPUT_PLANE(name, place) \
    PLANE(readonly, name, place) \
    vec4 name##_load(int x, int y, int count) { \
        int word = element_index(name##_layout, ivec4(x * int(count > 0), y, 0, 0)) >> 2; \
        return vec4(unpack_u8s(name##_words[word])); \
    }
#define OUTPUT_PLANE(name, place) \
    PLANE(READ_WRITE, name, place) \
    void name##_store_word(int x, int y, int count, uint bytes) { \
        int word = element_index(name##_layout, ivec4(x, y, 0, 0)) >> 2; \
        if (count > 0 && count < 4) \
            bytes = bitfieldInsert(name##_words[word], bytes, 0, 8 * count); \
        if (count > 0) name##_words[word] = bytes; \
    } \
    void name##_store(int x, int y, int count, vec4 values) { \
        name##_store_word(x, y, count, rounded_word(values)); \
    }
OUTPUT_PLANE(dst, 0)
OUTPUT_PLANE(dst1, 1)
OUTPUT_PLANE(dst2, 2)
INPUT_PLANE(src, 3)
INPUT_PLANE(src1, 4)
INPUT_PLANE(src2, 5)
// clang-format on
layout(std430, binding = 0) writeonly buffer dst_wide_block {
    uvec4 dst_quads[];
};
layout(location = 6) uniform ivec4 formats;
layout(location = 7) uniform int height;
layout(location = 8) uniform ivec4 strips; // a row for each two of the image

#define from (FROM < 0 ? formats.x : FROM)
#define to (TO < 0 ? formats.y : TO)

shared uint staged[2][LOCAL_Y][3 * LOCAL_X];

const float KR = 0.2126;
const float KB = 0.0722;

// Four pixels are a mat3x4 whose columns are R G B or Y U V. A U or a V that they share is
// repeated.

bool is_rgb(int format) {
    return format == RGB || format == RGBA;
}

mat3x4 load_rgb(int x, int y, int count) {
    int samples = from == RGB ? 3 : 4;
    mat4 words;
    for (int i = 0; i < 4; i++)
        words[i] = src_load(samples * x + 4 * i, y, samples * count - 4 * i);
    if (from != RGB)
        return mat3x4(transpose(words));
    // NVIDIA's compiler gets a matrix wrong whose arguments straddle its columns.
    return mat3x4(vec4(words[0].xw, words[1].z, words[2].y),
                  vec4(words[0].y, words[1].xw, words[2].z),
                  vec4(words[0].z, words[1].y, words[2].xw));
}

mat3x4 load_pixels(int x, int y, int count) {
    if (is_rgb(from))
        return load_rgb(x, y, count);
    if (from == YUYV || from == UYVY) {
        vec4 left = src_load(2 * x, y, 2 * count);
        vec4 right = src_load(2 * x + 4, y, 2 * count - 4);
        return from == YUYV ? mat3x4(left.xz, right.xz, left.yy, right.yy, left.ww, right.ww)
                            : mat3x4(left.yw, right.yw, left.xx, right.xx, left.zz, right.zz);
    }
    vec4 luma = src_load(x, y, count);
    if (from == GREY)
        return mat3x4(luma, vec4(128.0), vec4(128.0));
    if (from == YUV444)
        return mat3x4(luma, src1_load(x, y, count), src2_load(x, y, count));
    if (from == IYUV) {
        vec4 u = src1_load(x / 2, y / 2, count);
        vec4 v = src2_load(x / 2, y / 2, count);
        return (x & 4) == 0 ? mat3x4(luma, u.xxyy, v.xxyy) : mat3x4(luma, u.zzww, v.zzww);
    }
    vec4 pairs = src1_load(x, y / 2, count);
    return from == NV12 ? mat3x4(luma, pairs.xxzz, pairs.yyww)
                        : mat3x4(luma, pairs.yyww, pairs.xxzz);
}

mat3x4 convert(mat3x4 given) {
    if (is_rgb(from) == is_rgb(to))
        return given;
    if (is_rgb(from)) {
        vec4 luma = given * vec3(KR, 1.0 - KR - KB, KB);
        return mat3x4(luma, 128.0 + (given[2] - luma) * (0.5 / (1.0 - KB)),
                      128.0 + (given[0] - luma) * (0.5 / (1.0 - KR)));
    }
    vec4 red = (given[2] - 128.0) * (2.0 - 2.0 * KR);
    vec4 blue = (given[1] - 128.0) * (2.0 - 2.0 * KB);
    return mat3x4(given[0] + red, given[0] - (KR * red + KB * blue) * (1.0 / (1.0 - KR - KB)),
                  given[0] + blue);
}

// U V U V, for two pairs of columns.
vec4 shared_chroma(mat3x4 pixels) {
    return 0.5 * vec4(pixels[1].xz + pixels[1].yw, pixels[2].xz + pixels[2].yw).xzyw;
}

// All but the U and V that rows share. RGB only goes to this `line` of `staged`.
void store_pixels(int x, int y, int line, int count, mat3x4 pixels) {
    mat4x3 each = transpose(pixels);
    if (to == RGB) {
        uvec2 id = gl_LocalInvocationID.xy;
        staged[line][id.y][3u * id.x] = rounded_word(vec4(each[0], each[1].x));
        staged[line][id.y][3u * id.x + 1u] = rounded_word(vec4(each[1].yz, each[2].xy));
        staged[line][id.y][3u * id.x + 2u] = rounded_word(vec4(each[2].z, each[3]));
    } else if (to == RGBA && count == 4 && ((dst_layout.x | dst_layout.y) & 15) == 0) {
        uvec4 words;
        for (int i = 0; i < 4; i++)
            words[i] = rounded_word(vec4(each[i], 255.0));
        dst_quads[AT(dst, ivec4(4 * x, y, 0, 0)) >> 4] = words;
    } else if (to == RGBA) {
        for (int i = 0; i < 4; i++)
            dst_store(4 * (x + i), y, 4 * (count - i), vec4(each[i], 255.0));
    } else if (to == YUYV || to == UYVY) {
        vec4 left = vec4(pixels[0].xy, shared_chroma(pixels).xy);
        vec4 right = vec4(pixels[0].zw, shared_chroma(pixels).zw);
        dst_store(2 * x, y, 2 * count, to == YUYV ? left.xzyw : left.zxwy);
        dst_store(2 * x + 4, y, 2 * count - 4, to == YUYV ? right.xzyw : right.zxwy);
    } else {
        dst_store(x, y, count, pixels[0]);
    }
    if (to == YUV444) {
        dst1_store(x, y, count, pixels[1]);
        dst2_store(x, y, count, pixels[2]);
    }
}

// Neighbouring work-items store neighbouring words. If each stored its own three, memory would be
// written in parts of lines, three times over.
void store_staged(int y, int line) {
    for (int i = 0; i < 3; i++) {
        int word = i * LOCAL_X + int(gl_LocalInvocationID.x);
        int x = 4 * (3 * LOCAL_X * int(gl_WorkGroupID.x) + word);
        dst_store_word(x, y, 3 * strips.x - x, staged[line][gl_LocalInvocationID.y][word]);
    }
}

// Does up to four columns of two rows, and returns the U and V that those would share.
vec4 convert_block(int x, ivec2 rows, int count) {
    mat3x4 upper = convert(load_pixels(x, rows.x, count));
    mat3x4 lower = convert(load_pixels(x, rows.y, count));
    store_pixels(x, rows.x, 0, count, upper);
    store_pixels(x, rows.y, 1, count, lower);
    return 0.5 * (shared_chroma(upper) + shared_chroma(lower));
}

void main() {
    Item item = row_item(strips);
    ivec2 rows = min(2 * item.at.y + ivec2(0, 1), height - 1); // an odd last row is done twice
    if (item.count > 0) {
        vec4 chroma = convert_block(item.at.x, rows, min(item.count, 4));
#if SPAN == 8 // for IYUV
        vec4 next = convert_block(item.at.x + 4, rows, item.count - 4);
        dst1_store(item.at.x / 2, item.at.y, item.count / 2, vec4(chroma.xz, next.xz));
        dst2_store(item.at.x / 2, item.at.y, item.count / 2, vec4(chroma.yw, next.yw));
#else
        if (to == NV12 || to == NV21)
            dst1_store(item.at.x, item.at.y, item.count, to == NV12 ? chroma : chroma.yxwz);
#endif
    }
    if (to == RGB)
        barrier();
    if (to == RGB && item.at.w == 0) {
        store_staged(rows.x, 0);
        store_staged(rows.y, 1);
    }
}
