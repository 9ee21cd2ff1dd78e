// Compiled before every bundled GLES shader.
precision highp float;
precision highp int;
layout(local_size_x = LOCAL_X, local_size_y = LOCAL_Y, local_size_z = LOCAL_Z) in;

// NVIDIA's driver otherwise leaves many short loops rolled, and indexes their arrays by branches.
// Other drivers ignore this.
#pragma optionNV(unroll all)

// A tensor at a place in the launch's arguments, as 32-bit words and as groups of four of them.
// GLES has no narrower storage. Every row starts on a word, and a kernel may rewrite the spare
// bytes of a row's last word unchanged.
// clang-format off
#define TENSOR(access, name, place) \
    layout(std430, binding = place) access buffer name##_block { uint name##_words[]; }; \
    layout(std430, binding = place) access buffer name##_wide_block { uvec4 name##_quads[]; }; \
    layout(location = place) uniform ivec4 name##_layout;
// clang-format on

#define READ_WRITE // an `access` besides readonly and writeonly

// Stands for a shared array of vec4, which would halve a product's speed on NVIDIA's driver.
// clang-format off
#define SHARED_QUADS(name, count) \
    shared float name[4 * (count)]; \
    vec4 name##_get(int i) { \
        return vec4(name[4 * i], name[4 * i + 1], name[4 * i + 2], name[4 * i + 3]); \
    } \
    void name##_set(int i, vec4 values) { \
        name[4 * i] = values.x; name[4 * i + 1] = values.y; \
        name[4 * i + 2] = values.z; name[4 * i + 3] = values.w; \
    }
// clang-format on

// The index of an element (x, y, z, n), counted in elements from the start of the buffer.
#define AT(name, at) element_index(name##_layout, at)

int element_index(ivec4 strides, ivec4 at) {
    return strides.x + at.x + at.y * strides.y + at.z * strides.z + at.w * strides.w;
}

// A work-item's share of a row: `count` elements from `at`. It is 0 or less outside the tensor.
struct Item {
    ivec4 at;
    int count;
};

// For launches by assay_gpu_launch_rows() and assay_gpu_map().
Item row_item(ivec4 shape) {
    uvec3 id = gl_GlobalInvocationID;
    int row = int(id.z * gl_NumWorkGroups.y) * LOCAL_Y + int(id.y);
    ivec4 at = ivec4(int(id.x) * SPAN, row, 0, 0);
    if (row >= shape.y) {
        int plane = row / shape.y;
        at.yzw = ivec3(row - plane * shape.y, plane % shape.z, plane / shape.z);
    }
    return Item(at, at.w < shape.w ? min(shape.x - at.x, SPAN) : 0);
}

// Packs as F16. GLSL leaves the rounding of packHalf2x16() to the driver, so this first rounds to
// whole units of the last place, with ties to even.
uvec2 pack_halves(vec4 values) {
    uvec4 exponent = clamp(floatBitsToUint(values) & 0x7F800000u, 113u << 23, 142u << 23);
    vec4 units = roundEven(values * uintBitsToFloat((264u << 23) - exponent));
    vec4 exact = units * uintBitsToFloat(exponent - (10u << 23));
    exact = mix(exact, exact * 1e38, greaterThan(abs(exact), vec4(65504.0))); // to infinity
    return uvec2(packHalf2x16(exact.xy), packHalf2x16(exact.zw));
}

// An output of 16-bit elements. name_store_pair() takes the first `count` of four in two words.
// clang-format off
#define PAIRS_OUTPUT(name, place) \
    layout(std430, binding = place) buffer name##_block { uint name##_words[]; }; \
    layout(std430, binding = place) writeonly buffer name##_wide_block { uvec2 name##_pairs[]; }; \
    layout(location = place) uniform ivec4 name##_layout; \
    void name##_store_pair(int i, int count, uvec2 pair) { \
        int word = i >> 1; \
        if (count >= 4 && (i & 3) == 0) { name##_pairs[i >> 2] = pair; return; } \
        if (count == 1) pair.x = bitfieldInsert(name##_words[word], pair.x, 0, 16); \
        if (count == 3) pair.y = bitfieldInsert(name##_words[word + 1], pair.y, 0, 16); \
        if (count > 0) name##_words[word] = pair.x; \
        if (count > 2) name##_words[word + 1] = pair.y; \
    }
// clang-format on

// The first `count` of four values, then zeros.
vec4 first_reals(vec4 values, int count) {
    return mix(vec4(0.0), values, lessThan(ivec4(0, 1, 2, 3), ivec4(count)));
}

// Tensors of F16 if that is defined as 1, or else of F32. name_get() reads any one element.
// name_load() and name_store() take the first `count` of four, from an index that starts a word;
// the rest read as 0. name_load_aligned() reads four from a multiple of four, with no test.
// clang-format off
#if defined(F16)
#define REALS_ARE_HALVES F16
#else
#define REALS_ARE_HALVES 0
#endif
#if REALS_ARE_HALVES
#define REAL_INPUT(name, place) \
    TENSOR(readonly, name, place) \
    float name##_get(int i) { return unpackHalf2x16(name##_words[i >> 1] >> ((i & 1) * 16)).x; } \
    vec4 name##_load_aligned(int i) { \
        return vec4(unpackHalf2x16(name##_words[i >> 1]), \
                    unpackHalf2x16(name##_words[(i >> 1) + 1])); \
    } \
    vec4 name##_load(int i, int count) { \
        uvec2 words = uvec2(0); \
        if (count > 0) words.x = name##_words[i >> 1]; \
        if (count > 2) words.y = name##_words[(i >> 1) + 1]; \
        return first_reals(vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)), count); \
    }
#define REAL_OUTPUT(name, place) \
    PAIRS_OUTPUT(name, place) \
    void name##_store(int i, int count, vec4 values) { \
        name##_store_pair(i, count, pack_halves(values)); \
    }
#else
#define REAL_INPUT(name, place) \
    TENSOR(readonly, name, place) \
    float name##_get(int i) { return uintBitsToFloat(name##_words[i]); } \
    vec4 name##_load_aligned(int i) { return uintBitsToFloat(name##_quads[i >> 2]); } \
    vec4 name##_load(int i, int count) { \
        vec4 values = vec4(0.0); \
        if (count >= 4 && (i & 3) == 0) { \
            values = name##_load_aligned(i); \
        } else { \
            if (count > 0) values.x = name##_get(i); \
            if (count > 1) values.y = name##_get(i + 1); \
            if (count > 2) values.z = name##_get(i + 2); \
            if (count > 3) values.w = name##_get(i + 3); \
        } \
        return values; \
    }
#define REAL_OUTPUT(name, place) \
    TENSOR(writeonly, name, place) \
    void name##_store(int i, int count, vec4 values) { \
        uvec4 bits = floatBitsToUint(values); \
        if (count >= 4 && (i & 3) == 0) { name##_quads[i >> 2] = bits; return; } \
        if (count > 0) name##_words[i] = bits.x; \
        if (count > 1) name##_words[i + 1] = bits.y; \
        if (count > 2) name##_words[i + 2] = bits.z; \
        if (count > 3) name##_words[i + 3] = bits.w; \
    }
#endif
// clang-format on

// Integers in words. A store keeps the low bits, so clamp first to saturate.
ivec4 unpack_u8s(uint word) {
    return ivec4((uvec4(word) >> uvec4(0, 8, 16, 24)) & 0xFFu);
}

uint pack_u8s(ivec4 values) {
    uvec4 bytes = (uvec4(values) & 0xFFu) << uvec4(0, 8, 16, 24);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

ivec2 unpack_s16s(uint word) {
    return (ivec2(word) << ivec2(16, 0)) >> 16;
}

uint pack_s16s(ivec2 values) {
    return (uint(values.x) & 0xFFFFu) | uint(values.y) << 16;
}

// The first `count` of four values, then zeros.
ivec4 first_integers(ivec4 values, int count) {
    return values * ivec4(lessThan(ivec4(0, 1, 2, 3), ivec4(count)));
}

// Tensors of U8, S16 and S32, with the same functions as REAL_INPUT and REAL_OUTPUT.
// clang-format off
#define U8_INPUT(name, place) \
    TENSOR(readonly, name, place) \
    int name##_get(int i) { return int(bitfieldExtract(name##_words[i >> 2], (i & 3) * 8, 8)); } \
    ivec4 name##_load(int i, int count) { \
        return count > 0 ? first_integers(unpack_u8s(name##_words[i >> 2]), count) : ivec4(0); \
    }
#define U8_OUTPUT(name, place) \
    TENSOR(READ_WRITE, name, place) \
    void name##_store(int i, int count, ivec4 values) { \
        uint word = pack_u8s(values); \
        if (count <= 0) return; \
        if (count < 4) word = bitfieldInsert(name##_words[i >> 2], word, 0, 8 * count); \
        name##_words[i >> 2] = word; \
    }
#define S16_INPUT(name, place) \
    TENSOR(readonly, name, place) \
    int name##_get(int i) { return bitfieldExtract(int(name##_words[i >> 1]), (i & 1) * 16, 16); } \
    ivec4 name##_load(int i, int count) { \
        ivec4 values = ivec4(0); \
        if (count > 0) values.xy = unpack_s16s(name##_words[i >> 1]); \
        if (count > 2) values.zw = unpack_s16s(name##_words[(i >> 1) + 1]); \
        return first_integers(values, count); \
    }
#define S16_OUTPUT(name, place) \
    PAIRS_OUTPUT(name, place) \
    void name##_store(int i, int count, ivec4 values) { \
        name##_store_pair(i, count, uvec2(pack_s16s(values.xy), pack_s16s(values.zw))); \
    }
#define S32_INPUT(name, place) \
    TENSOR(readonly, name, place) \
    int name##_get(int i) { return int(name##_words[i]); } \
    ivec4 name##_load(int i, int count) { \
        if (count >= 4 && (i & 3) == 0) return ivec4(name##_quads[i >> 2]); \
        ivec4 values = ivec4(0); \
        for (int k = 0; k < 4; k++) \
            if (k < count) values[k] = name##_get(i + k); \
        return values; \
    }
#define S32_OUTPUT(name, place) \
    TENSOR(writeonly, name, place) \
    void name##_store(int i, int count, ivec4 values) { \
        if (count >= 4 && (i & 3) == 0) { name##_quads[i >> 2] = uvec4(values); return; } \
        for (int k = 0; k < 4; k++) \
            if (k < count) name##_words[i + k] = uint(values[k]); \
    }
// clang-format on

// Neighbourhoods in a U8 image, for launches by gpu_filter_launch(). A `border` is the value of the
// pixels outside, or negative if they replicate the nearest.
//
// A line is twelve pixels in three words: a work-item's four, and four on either side of them.
// This puts the border into the line round column x, read with its words clamped to the row. It
// has no branch, at which NVIDIA's driver would wait for each line before it loads the next.
uvec3 bordered_line(uvec3 line, int x, int width, int border) {
    uvec2 nearest = uvec2(line.y & 0xFFu, bitfieldExtract(line.z, ((width - 1) & 3) * 8, 8));
    uvec2 outside = mix(uvec2(border), nearest, bvec2(border < 0)) * 0x01010101u;
    ivec2 inside = clamp(width - x - ivec2(0, 4), 0, 4);
    uvec3 beyond = uvec3(-int(x == 0), uvec2(0xFFFFFFFFu) << 4 * inside << 4 * inside);
    return (line & ~beyond) | (outside.xyy & beyond);
}

// A U8_INPUT whose name_line() gives the line that lies `down` rows below `at`.
// clang-format off
#define U8_IMAGE(name, place) \
    U8_INPUT(name, place) \
    uvec3 name##_line(ivec4 at, int down, ivec4 shape, int border) { \
        int y = clamp(at.y + down, 0, shape.y - 1); \
        ivec3 words = (element_index(name##_layout, ivec4(0, y, at.zw)) + \
                       clamp(at.x + ivec3(-4, 0, 4), 0, shape.x - 1)) >> 2; \
        uvec3 line = uvec3(name##_words[words.x], name##_words[words.y], name##_words[words.z]); \
        return mix(bordered_line(line, at.x, shape.x, border), uvec3(uint(border) * 0x01010101u), \
                   bvec3(border >= 0 && y != at.y + down)); \
    }
// clang-format on

int line_pixel(uvec3 line, int x) {
    return int(bitfieldExtract(x < 0 ? line.x : x < 4 ? line.y : line.z, 8 * (x & 3), 8));
}

// The pixels that lie `right` columns, from -4 to 4, to the right of the work-item's four.
ivec4 line_pixels(uvec3 line, int right) {
    return ivec4(line_pixel(line, right), line_pixel(line, right + 1), line_pixel(line, right + 2),
                 line_pixel(line, right + 3));
}
