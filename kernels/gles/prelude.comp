// Compiled before every shader that a launch plan names, on GLES and on Vulkan.
#ifdef VULKAN
#extension GL_EXT_control_flow_attributes : require
#endif
#ifdef ASKS_FOR_INFINITIES
// SPIR-V's capability and mode SignedZeroInfNanPreserve, for 32 bits.
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 32);
#endif
precision highp float;
precision highp int;
layout(local_size_x = LOCAL_X, local_size_y = LOCAL_Y, local_size_z = LOCAL_Z) in;

// NVIDIA's driver otherwise leaves many short loops rolled, and indexes their arrays by branches.
// Other drivers ignore this.
#pragma optionNV(unroll all)

// A buffer as 32-bit words, as pairs of them, or as packets of four. GLES has no narrower storage.
// Every row starts on a word, and a kernel may rewrite the spare bytes of a row's last word
// unchanged. The functions take an element's index, which `shift` turns into its word's.
// clang-format off
#define WORD_BLOCK(access, name, place) \
    layout(std430, binding = place) access buffer name##_block { uint name##_words[]; };
#define PAIR_BLOCK(access, name, place) \
    layout(std430, binding = place) access buffer name##_pair_block { uvec2 name##_pairs[]; };
#define PACKET_BLOCK(access, name, place) \
    layout(std430, binding = place) access buffer name##_wide_block { uvec4 name##_quads[]; };

#define WORD_READ(name, shift) \
    uint name##_read_word(int i) { return name##_words[i >> shift]; }
#define PAIR_READ(name, shift) \
    uvec2 name##_read_pair(int i) { return name##_pairs[i >> shift + 1]; }
#define PACKET_READ(name, shift) \
    uvec4 name##_read_packet(int i) { return name##_quads[i >> shift + 2]; }
#define WORD_WRITE(name, shift) \
    void name##_write_word(int i, uint bits) { name##_words[i >> shift] = bits; }
#define PAIR_WRITE(name, shift) \
    void name##_write_pair(int i, uvec2 bits) { name##_pairs[i >> shift + 1] = bits; }
#define PACKET_WRITE(name, shift) \
    void name##_write_packet(int i, uvec4 bits) { name##_quads[i >> shift + 2] = bits; }

// A tensor at a place in the launch's arguments.
#define TENSOR(access, name, place) \
    WORD_BLOCK(access, name, place) PACKET_BLOCK(access, name, place) \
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

#if FLUSHES_HALVES
// This device's own functions take a subnormal F16 for zero. It is a count of 2^-24.
vec2 halves_in_word(uint word) {
    uvec2 halves = uvec2(word & 0xFFFFu, word >> 16);
    uvec2 small = floatBitsToUint(vec2(halves & 0x3FFu) * uintBitsToFloat(103u << 23));
    return mix(unpackHalf2x16(word), uintBitsToFloat(small | (halves & 0x8000u) << 16),
               equal(halves & 0x7C00u, uvec2(0)));
}

uint word_of_halves(vec2 exact) {
    uvec2 bits = floatBitsToUint(exact);
    uvec2 small = uvec2(abs(exact) * 16777216.0) | (bits >> 16 & 0x8000u);
    uint word = packHalf2x16(exact);
    uvec2 halves = mix(uvec2(word & 0xFFFFu, word >> 16), small,
                       lessThan(bits & 0x7FFFFFFFu, uvec2(113u << 23)));
    return halves.x | halves.y << 16;
}
#else
#define halves_in_word unpackHalf2x16
#define word_of_halves packHalf2x16
#endif

// Packs as F16. GLSL leaves the rounding of packHalf2x16() to the driver, so this first rounds to
// whole units of the last place, with ties to even.
uvec2 pack_halves(vec4 values) {
    uvec4 exponent = clamp(floatBitsToUint(values) & 0x7F800000u, 113u << 23, 142u << 23);
    vec4 units = roundEven(values * uintBitsToFloat((264u << 23) - exponent));
    vec4 exact = units * uintBitsToFloat(exponent - (10u << 23));
    exact = mix(exact, exact * 1e38, greaterThan(abs(exact), vec4(65504.0))); // to infinity
    return uvec2(word_of_halves(exact.xy), word_of_halves(exact.zw));
}

vec4 halves_in_pair(uvec2 words) {
    return vec4(halves_in_word(words.x), halves_in_word(words.y));
}

// The first `count` of four values, then zeros.
vec4 first_reals(vec4 values, int count) {
    return mix(vec4(0.0), values, lessThan(ivec4(0, 1, 2, 3), ivec4(count)));
}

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

ivec4 shorts_in_pair(uvec2 words) {
    return ivec4(unpack_s16s(words.x), unpack_s16s(words.y));
}

uint pack_s16s(ivec2 values) {
    return (uint(values.x) & 0xFFFFu) | uint(values.y) << 16;
}

// The first `count` of four values, then zeros.
ivec4 first_integers(ivec4 values, int count) {
    return values * ivec4(lessThan(ivec4(0, 1, 2, 3), ivec4(count)));
}

// The functions of a tensor of each type. name_get() reads any one element. name_load() and
// name_store() take the first `count` of four, from an index that starts a word; the rest read as
// 0. name_load_aligned() reads four from a multiple of four, with no test.
// clang-format off
#define U8_READS(name) \
    int name##_get(int i) { return int(name##_read_word(i) >> (i * 8 & 31) & 0xFFu); } \
    ivec4 name##_load_aligned(int i) { return unpack_u8s(name##_read_word(i)); } \
    ivec4 name##_load(int i, int count) { \
        return count > 0 ? first_integers(name##_load_aligned(i), count) : ivec4(0); \
    }
#define U8_WRITES(name) \
    void name##_store(int i, int count, ivec4 values) { \
        uint word = pack_u8s(values); \
        if (count <= 0) return; \
        if (count < 4) word = bitfieldInsert(name##_read_word(i), word, 0, 8 * count); \
        name##_write_word(i, word); \
    }

// These two take the first `count` of four 16-bit elements in two words.
#define SHORT_READS(name) \
    uvec2 name##_load_pair(int i, int count) { \
        uvec2 pair = uvec2(0); \
        if (count > 0) pair.x = name##_read_word(i); \
        if (count > 2) pair.y = name##_read_word(i + 2); \
        return pair; \
    }
#define SHORT_WRITES(name) \
    void name##_store_pair(int i, int count, uvec2 pair) { \
        if (count >= 4 && (i & 3) == 0) { name##_write_pair(i, pair); return; } \
        if (count == 1) pair.x = bitfieldInsert(name##_read_word(i), pair.x, 0, 16); \
        if (count == 3) pair.y = bitfieldInsert(name##_read_word(i + 2), pair.y, 0, 16); \
        if (count > 0) name##_write_word(i, pair.x); \
        if (count > 2) name##_write_word(i + 2, pair.y); \
    }

#define S16_READS(name) \
    SHORT_READS(name) \
    int name##_get(int i) { return int(name##_read_word(i)) << 16 * (~i & 1) >> 16; } \
    ivec4 name##_load_aligned(int i) { return shorts_in_pair(name##_read_pair(i)); } \
    ivec4 name##_load(int i, int count) { \
        return first_integers(shorts_in_pair(name##_load_pair(i, count)), count); \
    }
#define S16_WRITES(name) \
    SHORT_WRITES(name) \
    void name##_store(int i, int count, ivec4 values) { \
        name##_store_pair(i, count, uvec2(pack_s16s(values.xy), pack_s16s(values.zw))); \
    }

#define F16_READS(name) \
    SHORT_READS(name) \
    float name##_get(int i) { return halves_in_word(name##_read_word(i) >> ((i & 1) * 16)).x; } \
    vec4 name##_load_aligned(int i) { return halves_in_pair(name##_read_pair(i)); } \
    vec4 name##_load(int i, int count) { \
        return first_reals(halves_in_pair(name##_load_pair(i, count)), count); \
    }
#define F16_WRITES(name) \
    SHORT_WRITES(name) \
    void name##_store(int i, int count, vec4 values) { \
        name##_store_pair(i, count, pack_halves(values)); \
    }

// For 32-bit elements. name_set() writes one, and name_store_aligned() four with no test.
#define LONG_READS(name, Number, Four, number_of, four_of) \
    Number name##_get(int i) { return number_of(name##_read_word(i)); } \
    Four name##_load_aligned(int i) { return four_of(name##_read_packet(i)); } \
    Four name##_load(int i, int count) { \
        Four values = Four(0); \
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
#define LONG_WRITES(name, Number, Four, word_of, words_of) \
    void name##_set(int i, Number value) { name##_write_word(i, word_of(value)); } \
    void name##_store_aligned(int i, Four values) { name##_write_packet(i, words_of(values)); } \
    void name##_store(int i, int count, Four values) { \
        if (count >= 4 && (i & 3) == 0) { name##_store_aligned(i, values); return; } \
        if (count > 0) name##_set(i, values.x); \
        if (count > 1) name##_set(i + 1, values.y); \
        if (count > 2) name##_set(i + 2, values.z); \
        if (count > 3) name##_set(i + 3, values.w); \
    }
#define S32_READS(name) LONG_READS(name, int, ivec4, int, ivec4)
#define S32_WRITES(name) LONG_WRITES(name, int, ivec4, uint, uvec4)
#define F32_READS(name) LONG_READS(name, float, vec4, uintBitsToFloat, uintBitsToFloat)
#define F32_WRITES(name) LONG_WRITES(name, float, vec4, floatBitsToUint, floatBitsToUint)

// For a tensor that has no block of pairs.
#define MIMIC_PAIR_READ(name, shift) \
    uvec2 name##_read_pair(int i) { \
        int first = i >> shift << shift; \
        return uvec2(name##_read_word(first), name##_read_word(first + (1 << shift))); \
    }

// Tensors with those functions, at a place in the launch's arguments. Reals are F16 if that is
// defined as 1, or else F32.
#define INPUT_TENSOR(name, place, shift) \
    TENSOR(readonly, name, place) \
    WORD_READ(name, shift) MIMIC_PAIR_READ(name, shift) PACKET_READ(name, shift)
#define LONG_OUTPUT(name, place) \
    TENSOR(writeonly, name, place) WORD_WRITE(name, 0) PACKET_WRITE(name, 0)
#define SHORT_OUTPUT(name, place) \
    WORD_BLOCK(READ_WRITE, name, place) PAIR_BLOCK(writeonly, name, place) \
    layout(location = place) uniform ivec4 name##_layout; \
    WORD_READ(name, 1) WORD_WRITE(name, 1) PAIR_WRITE(name, 1)
#define PAIRS_OUTPUT(name, place) SHORT_OUTPUT(name, place) SHORT_WRITES(name)

#define U8_INPUT(name, place) INPUT_TENSOR(name, place, 2) U8_READS(name)
#define U8_OUTPUT(name, place) \
    TENSOR(READ_WRITE, name, place) WORD_READ(name, 2) WORD_WRITE(name, 2) U8_WRITES(name)
#define S16_INPUT(name, place) INPUT_TENSOR(name, place, 1) S16_READS(name)
#define S16_OUTPUT(name, place) SHORT_OUTPUT(name, place) S16_WRITES(name)
#define S32_INPUT(name, place) INPUT_TENSOR(name, place, 0) S32_READS(name)
#define S32_OUTPUT(name, place) LONG_OUTPUT(name, place) S32_WRITES(name)
#if defined(F16)
#define REALS_ARE_HALVES F16
#else
#define REALS_ARE_HALVES 0
#endif
#if REALS_ARE_HALVES
#define REAL_INPUT(name, place) INPUT_TENSOR(name, place, 1) F16_READS(name)
#define REAL_OUTPUT(name, place) SHORT_OUTPUT(name, place) F16_WRITES(name)
#else
#define REAL_INPUT(name, place) INPUT_TENSOR(name, place, 0) F32_READS(name)
#define REAL_OUTPUT(name, place) LONG_OUTPUT(name, place) F32_WRITES(name)
#endif
// clang-format on

// Neighbourhoods in a U8 image. A `border` is the value of the pixels outside, or negative if they
// replicate the nearest.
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

// name_line() gives the line that lies `down` rows below `at`.
// clang-format off
#define LINE_READ(name) \
    uvec3 name##_line(ivec4 at, int down, ivec4 shape, int border) { \
        int y = clamp(at.y + down, 0, shape.y - 1); \
        ivec3 i = element_index(name##_layout, ivec4(0, y, at.zw)) + \
                  clamp(at.x + ivec3(-4, 0, 4), 0, shape.x - 1); \
        uvec3 line = uvec3(name##_read_word(i.x), name##_read_word(i.y), name##_read_word(i.z)); \
        return mix(bordered_line(line, at.x, shape.x, border), uvec3(uint(border) * 0x01010101u), \
                   bvec3(border >= 0 && y != at.y + down)); \
    }
#define U8_IMAGE(name, place) U8_INPUT(name, place) LINE_READ(name)
// clang-format on

int line_pixel(uvec3 line, int x) {
    return int(bitfieldExtract(x < 0 ? line.x : x < 4 ? line.y : line.z, 8 * (x & 3), 8));
}

// The pixels that lie `right` columns, from -4 to 4, to the right of the work-item's four.
ivec4 line_pixels(uvec3 line, int right) {
    return ivec4(line_pixel(line, right), line_pixel(line, right + 1), line_pixel(line, right + 2),
                 line_pixel(line, right + 3));
}
