// The GLSL of the sources that all languages share, after the prelude. docs/gpu.md lists the names.

#define ROWS_START_ON_WORDS 1
#define LOADS_WAIT_AT_BRANCHES 1 // NVIDIA's driver waits for a load at the end of its branch

#define int2 ivec2
#define int3 ivec3
#define int4 ivec4
#define uint2 uvec2
#define uint3 uvec3
#define uint4 uvec4
#define float2 vec2
#define float3 vec3
#define float4 vec4
#define bool4 bvec4
#define least_u8 uint

// The prelude asks GLES for all loops to be unrolled, in a way that SPIR-V cannot carry.
#if MARKS_UNROLLING
#define unrolled_for [[unroll]] for
#else
#define unrolled_for for
#endif
#define unrolled_by_4_for for

#define local_id(axis) int(gl_LocalInvocationID[axis])
#define global_id(axis) int(gl_GlobalInvocationID[axis])
#define group_id(axis) int(gl_WorkGroupID[axis])
#define group_count(axis) int(gl_NumWorkGroups[axis])
#define group_index() (group_id(1) * group_count(0) + group_id(0))
#define group_barrier barrier

#define WORD(name, i) name##_words[i]
#define atomic_add_to atomicAdd
#define atomic_min_to atomicMin
#define atomic_read(variable) atomicOr(variable, 0u)
#define atomic_replace atomicCompSwap

// A shared array of vec4 would halve a product's speed on NVIDIA's driver.
#define GET_QUAD(floats, i) \
    vec4(floats[4 * (i)], floats[4 * (i) + 1], floats[4 * (i) + 2], floats[4 * (i) + 3])
#define SET_QUAD(floats, i, quad)                                                                \
    (floats[4 * (i)] = (quad).x, floats[4 * (i) + 1] = (quad).y, floats[4 * (i) + 2] = (quad).z, \
     floats[4 * (i) + 3] = (quad).w)

#define GET_SHORT(words, i) (words[(i) >> 1] >> ((i) << 4 & 16) & 0xFFFFu)
#define SET_PAIR(words, i, pair) (words[2 * (i)] = (pair).x, words[2 * (i) + 1] = (pair).y)

#define LANES ivec4(0, 1, 2, 3)
#define lane(vector, i) (vector)[i]
#define less lessThan
#define less_equal lessThanEqual
#define not_equal notEqual
#define all_lanes bvec4
#define first_lanes(count) lessThan(LANES, ivec4(count))
#define select mix
#define choose(condition, yes, no) mix(no, yes, condition)

#define convert_int2 ivec2
#define convert_int3 ivec3
#define convert_int4 ivec4
#define convert_uint2 uvec2
#define convert_uint3 uvec3
#define convert_uint4 uvec4
#define convert_float2 vec2
#define convert_float3 vec3
#define convert_float4 vec4
#define convert_int4_rte(values) ivec4(roundEven(values))
#define as_int floatBitsToInt
#define as_int4 floatBitsToInt
#define as_uint4 floatBitsToUint
#define as_float(bits) uintBitsToFloat(uint(bits))
#define as_float4(bits) uintBitsToFloat(uvec4(bits))

// In GLSL ES, glslang 15 takes a literal from 2^127 on for infinity.
#define FLT_MAX uintBitsToFloat(0x7F7FFFFFu)
#define fmin min
#define fmax max
#define fabs abs
#define rsqrt inversesqrt
#define popcount bitCount
#define lowest_bit findLSB

#define COMPARES_HALVES 0
#define STREAM_PACKET(name, i, bits) name##_write_packet(i, bits)

// Each digit of `picks` numbers one of eight bytes, from the lowest of `low`.
uint pick_byte(uint low, uint high, int pick) {
    return ((pick & 4) != 0 ? high : low) >> 8 * (pick & 3) & 0xFFU;
}

uint pick_bytes(uint low, uint high, int picks) {
    return pick_byte(low, high, picks) | pick_byte(low, high, picks >> 4) << 8 |
           pick_byte(low, high, picks >> 8) << 16 | pick_byte(low, high, picks >> 12) << 24;
}

// Adds the products of two weights of 16 bits and two bytes of a word, from byte 0 or 2.
int add_byte_products(int sum, int2 weights, uint word, int first) {
    return sum + weights.x * int(word >> 8 * first & 0xFFU) +
           weights.y * int(word >> (8 * first + 8) & 0xFFU);
}

// Adds the first of two bytes times `whole - share`, and the second times `share`.
int add_mixed_bytes(int sum, uint pair, int share, int whole) {
    return sum + int(pair & 0xFFU) * (whole - share) + int(pair >> 8) * share;
}

uint pack_u8s_saturated(int4 values) {
    int4 levels = clamp(values, 0, 255);
    return uint(levels.x + 256 * (levels.y + 256 * (levels.z + 256 * levels.w)));
}

vec4 bfloats_in_pair(uvec2 words) {
    return uintBitsToFloat((words.xxyy << uvec4(16, 0, 16, 0)) & 0xFFFF0000u);
}

// Rounding could carry a NaN into the sign, so that becomes all ones instead.
uvec2 pack_bfloats(vec4 values) {
    uvec4 bits = floatBitsToUint(values);
    uvec4 upper = mix((bits + 0x7FFFu + (bits >> 16 & 1u)) >> 16, uvec4(0xFFFFu),
                      greaterThan(bits & 0x7FFFFFFFu, uvec4(0x7F800000u)));
    return upper.xz | upper.yw << 16;
}

// clang-format off
#define BF16_READS(name) \
    SHORT_READS(name) \
    float name##_get(int i) { \
        return uintBitsToFloat(name##_read_word(i) << 16 * (~i & 1) & 0xFFFF0000u); \
    } \
    vec4 name##_load_aligned(int i) { return bfloats_in_pair(name##_read_pair(i)); } \
    vec4 name##_load(int i, int count) { \
        return first_reals(bfloats_in_pair(name##_load_pair(i, count)), count); \
    }
#define BF16_WRITES(name) \
    SHORT_WRITES(name) \
    void name##_store(int i, int count, vec4 values) { \
        name##_store_pair(i, count, pack_bfloats(values)); \
    }

#define MUL_HI(Vector, multiply) \
    Vector mul_hi(Vector a, Vector b) { Vector high, low; multiply(a, b, high, low); return high; }
MUL_HI(ivec4, imulExtended)
MUL_HI(uvec3, umulExtended)
MUL_HI(uvec4, umulExtended)

// For a tensor that lacks the block of that width.
#define MIMIC_WORD_READ(name, shift) \
    uint name##_read_word(int i) { return name##_quads[i >> shift + 2][i >> shift & 3]; }
#define MIMIC_WORD_WRITE(name, shift) \
    void name##_write_word(int i, uint bits) { name##_quads[i >> shift + 2][i >> shift & 3] = bits; }
#define MIMIC_PAIR_WRITE(name, shift) \
    void name##_write_pair(int i, uvec2 bits) { \
        name##_write_word(i, bits.x); name##_write_word(i + (1 << shift), bits.y); \
    }
#define MIMIC_PACKET_READ(name, shift) \
    uvec4 name##_read_packet(int i) { \
        return uvec4(name##_read_pair(i), name##_read_pair(i + (2 << shift))); \
    }
#define MIMIC_PACKET_WRITE(name, shift) \
    void name##_write_packet(int i, uvec4 bits) { \
        name##_write_pair(i, bits.xy); name##_write_pair(i + (2 << shift), bits.zw); \
    }

// What named tensors have besides the prelude's functions.
#define EXTRAS(name, Four) \
    uint name##_load_word(int i, int count) { return name##_read_word(i); } \
    Four name##_gather(int first, ivec4 offsets) { \
        ivec4 i = first + offsets; \
        return Four(name##_get(i.x), name##_get(i.y), name##_get(i.z), name##_get(i.w)); \
    }
#define U8_EXTRAS(name) EXTRAS(name, ivec4) LINE_READ(name)
#define S16_EXTRAS(name) EXTRAS(name, ivec4)
#define S32_EXTRAS(name) EXTRAS(name, ivec4)
#define F16_EXTRAS(name) EXTRAS(name, vec4)
#define BF16_EXTRAS(name) EXTRAS(name, vec4)
#define F32_EXTRAS(name) EXTRAS(name, vec4)
#define OUTPUT_EXTRAS(name, shift) \
    void name##_store_word(int i, int count, uint bits) { \
        if (count > 0 && count < 1 << shift) \
            bits = bitfieldInsert(name##_read_word(i), bits, 0, count * (32 >> shift)); \
        if (count > 0) name##_write_word(i, bits); \
    }
// clang-format on
