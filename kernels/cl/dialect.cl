// The OpenCL C of the sources that all languages share, after the prelude. docs/gpu.md lists the
// names. This file goes through the worker's translate.c with the source, so the functions that its
// macros define for a tensor can use that tensor.

#define ROWS_START_ON_WORDS 0
#define LOADS_WAIT_AT_BRANCHES 0

// What the translation writes.
#ifndef GROUP_MEMORY
#define GROUP_MEMORY local
#endif
#define main kernel_body
#define KERNEL kernel __attribute__((reqd_work_group_size(LOCAL_X, LOCAL_Y, LOCAL_Z))) void
#define TENSOR_PARAMETER TENSOR
#define TENSOR_VALUE(type, name) name, name##_layout,
#define TENSOR_FIELD(type, name) \
    global type *name;           \
    int4 name##_layout;
#define TENSOR_VARIABLE(type, name)        \
    global type *const name = scope->name; \
    const int4 name##_layout = scope->name##_layout;
#define NUMBER_PARAMETER(type, name) type name
#define NUMBER_VALUE(type, name) name,
#define NUMBER_FIELD(type, name) type name;
#define NUMBER_VARIABLE(type, name) const type name = scope->name;
#define SHARED_VARIABLE(name) (*(local name##_AS((*)))scope->name##_memory)
#define SHARED_STORAGE(name)                                             \
    GROUP_MEMORY name##_AS(name##_storage) __attribute__((aligned(16))); \
    scope.name##_memory = &name##_storage;
#define U8_ELEMENT uchar
#define S16_ELEMENT short
#define S32_ELEMENT int
#define F16_ELEMENT half
#define BF16_ELEMENT short
#define F32_ELEMENT float

#define bool4 int4
#define least_u8 uchar

#define PRAGMA(text) _Pragma(#text)
#define unrolled_for PRAGMA(unroll) for
#define unrolled_by_4_for PRAGMA(unroll 4) for

#define local_id(axis) ((int)get_local_id(axis))
#define global_id(axis) ((int)get_global_id(axis))
#define group_id(axis) ((int)get_group_id(axis))
#define group_count(axis) ((int)get_num_groups(axis))
#define group_index() (group_id(1) * group_count(0) + group_id(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE)

#define WORD(name, i) ((global uint *)name)[i]
#define atomic_add_to(variable, value) atomic_add(&(variable), value)
#define atomic_min_to(variable, value) atomic_min(&(variable), value)
#define atomic_read(variable) atomic_or(&(variable), 0U)
#define atomic_replace(variable, expected, value) atomic_cmpxchg(&(variable), expected, value)

#define GET_QUAD(floats, i) ((local float4 *)floats)[i]
#define SET_QUAD(floats, i, quad) (GET_QUAD(floats, i) = (quad))

#define GET_SHORT(words, i) ((uint)((local ushort *)words)[i])
#define SET_PAIR(words, i, pair) (((local uint2 *)words)[i] = (pair))

#define LANES int4(0, 1, 2, 3)
#define lane(vector, i) \
    ((i) == 0 ? (vector).x : (i) == 1 ? (vector).y : (i) == 2 ? (vector).z : (vector).w)
#define less(a, b) ((a) < (b))
#define less_equal(a, b) ((a) <= (b))
#define equal(a, b) ((a) == (b))
#define not_equal(a, b) ((a) != (b))
// Oclgrind 21.10 gets the mask wrong if this compares two vectors that each repeat one number.
#define all_lanes(condition) int4(-(int)(condition))
#define first_lanes(count) (LANES < (count))
#define first_reals(values, count) select(float4(0), values, first_lanes(count))
#define first_integers(values, count) select(int4(0), values, first_lanes(count))
#define choose(condition, yes, no) ((condition) ? (yes) : (no))

// OpenCL's own gives an unsigned number, and GLSL's a signed one.
#undef abs
#define abs(number) max(number, -(number))

#define lowest_bit(bits) (31 - clz((bits) & -(bits)))

#define unpack_u8s(word) convert_int4(as_uchar4(word))
#define pack_u8s(values) as_uint(convert_uchar4(values))
#define unpack_s16s(word) convert_int2(as_short2(word))
#define pack_s16s(values) as_uint(convert_ushort2(values))
#define shorts_in_pair(words) convert_int4(as_short4(words))

// NVIDIA's GPUs have an instruction for each of these, which their compiler does not find.
#if HAS_SM_72
uint pick_bytes(uint low, uint high, int picks) {
    uint word;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(picks));
    return word;
}

int add_short_products(int sum, uint shorts, uint word, int first) {
    if (first == 0)
        asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(shorts), "r"(word));
    else
        asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(shorts), "r"(word));
    return sum;
}

int add_byte_products(int sum, int2 weights, uint word, int first) {
    return add_short_products(sum, pick_bytes(weights.x, weights.y, 0x5410), word, first);
}

int add_mixed_bytes(int sum, uint pair, int share, int whole) {
    return add_short_products(sum, share * 0xFFFF + whole, pair, 0);
}

uint pack_u8s_saturated(int4 values) {
    uint word;
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, 0;" : "=r"(word) : "r"(values.w), "r"(values.z));
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(values.y), "r"(values.x));
    return word;
}

void stream_packet(global uint4 *address, uint4 bits) {
    asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};"
                 :
                 : "l"(address), "r"(bits.x), "r"(bits.y), "r"(bits.z), "r"(bits.w));
}
#else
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
    return pack_u8s(clamp(values, int4(0), int4(255)));
}

#define stream_packet(address, bits) (*(address) = (bits))
#endif

// Writes a packet that the cache need not keep.
#define STREAM_PACKET(name, i, bits) stream_packet((global uint4 *)(name + (i)), bits)

// These compare both halves of a word at once. Without the instruction, that is slower than to
// keep the halves apart, so a source asks first.
#define COMPARES_HALVES HAS_SM_90
#if COMPARES_HALVES
uint lesser_halves(uint a, uint b) {
    asm("min.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

uint greater_halves(uint a, uint b) {
    asm("max.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}
#endif

// Four F16 numbers in two words.
float4 halves_in_pair(uint2 words) {
    const ushort4 halves = as_ushort4(words);
    return vloada_half4(0, (const half *)&halves);
}

uint2 pack_halves(float4 values) {
    ushort4 halves;
    vstorea_half4_rte(values, 0, (half *)&halves);
    return as_uint2(halves);
}

#undef AT
#define AT(name, at) element_index(name##_layout, at)

// These go through `scope`, since a parameter may have the name of the tensor.
#define READS(name, Number, Four, get, load_aligned, load)                                         \
    uint name##_read_word(int i) {                                                                 \
        return *(global const uint *)(scope->name + i);                                            \
    }                                                                                              \
    uint2 name##_read_pair(int i) {                                                                \
        return *(global const uint2 *)(scope->name + i);                                           \
    }                                                                                              \
    uint4 name##_read_packet(int i) {                                                              \
        return *(global const uint4 *)(scope->name + i);                                           \
    }                                                                                              \
    Number name##_get(int i) {                                                                     \
        return get(scope->name + i);                                                               \
    }                                                                                              \
    Four name##_load_aligned(int i) {                                                              \
        return load_aligned(scope->name + i);                                                      \
    }                                                                                              \
    Four name##_load(int i, int count) {                                                           \
        return load(scope->name + i, count);                                                       \
    }                                                                                              \
    Four name##_gather(int first, int4 offsets) {                                                  \
        return (Four)(get(scope->name + first + offsets.x), get(scope->name + first + offsets.y),  \
                      get(scope->name + first + offsets.z), get(scope->name + first + offsets.w)); \
    }
#define WRITES(name, Four, store)                      \
    void name##_write_word(int i, uint bits) {         \
        *(global uint *)(scope->name + i) = bits;      \
    }                                                  \
    void name##_write_pair(int i, uint2 bits) {        \
        *(global uint2 *)(scope->name + i) = bits;     \
    }                                                  \
    void name##_write_packet(int i, uint4 bits) {      \
        *(global uint4 *)(scope->name + i) = bits;     \
    }                                                  \
    void name##_store(int i, int count, Four values) { \
        store(scope->name + i, count, values);         \
    }

// The first `count` elements of a word, which need not be aligned. `Bits` is of an element's size.
// If the load's loop stays rolled, PoCL 6 sometimes loses a word that is held across a barrier.
#define PER_WORD_OF(Bits) (4 / (int)sizeof(Bits))
#define WORD_LOAD(name, Bits)                                                   \
    uint name##_load_word(int i, int count) {                                   \
        if (sizeof(Bits) == 4 ||                                                \
            (count >= PER_WORD_OF(Bits) && (i & (PER_WORD_OF(Bits) - 1)) == 0)) \
            return name##_read_word(i);                                         \
        uint word = 0;                                                          \
        unrolled_for (int k = 0; k < PER_WORD_OF(Bits); k++)                    \
            if (k < count)                                                      \
                word |= (uint)((global const Bits *)scope->name + i)[k]         \
                        << 32 / PER_WORD_OF(Bits) * k;                          \
        return word;                                                            \
    }
#define WORD_STORE(name, Bits)                                                            \
    void name##_store_word(int i, int count, uint bits) {                                 \
        if (count >= PER_WORD_OF(Bits) && (i & (PER_WORD_OF(Bits) - 1)) == 0) {           \
            name##_write_word(i, bits);                                                   \
            return;                                                                       \
        }                                                                                 \
        for (int k = 0; k < PER_WORD_OF(Bits); k++)                                       \
            if (k < count)                                                                \
                ((global Bits *)scope->name + i)[k] = bits >> 32 / PER_WORD_OF(Bits) * k; \
    }

// By its ending, the translation would take load_line() for a tensor's function.
#define PRELUDE_LINE load_line
#define LINE_READ(name)                                                                           \
    uint3 name##_line(int4 at, int down, int4 shape, int border) {                                \
        return PRELUDE_LINE(scope->name, name##_layout, at + int4(0, down, 0, 0), shape, border); \
    }
#define LONG_WRITES(name, Number, Four)             \
    void name##_set(int i, Number value) {          \
        scope->name[i] = value;                     \
    }                                               \
    void name##_store_aligned(int i, Four values) { \
        *(global Four *)(scope->name + i) = values; \
    }

#define load_aligned_uchar4(address) convert_int4(*(global const uchar4 *)(address))
#define load_aligned_short4(address) convert_int4(*(global const short4 *)(address))
#define load_aligned_int4(address) (*(global const int4 *)(address))

// Rounding could carry a NaN into the sign, so that becomes all ones instead.
int4 round_to_bfloats(float4 values) {
    const uint4 bits = as_uint4(values);
    return as_int4((bits + 0x7FFFU + (bits >> 16 & 1U)) >> 16) | isnan(values);
}

// Four BF16 numbers in two words.
#define bfloats_in_pair(words) as_float4(convert_uint4(as_ushort4(words)) << 16)
#define pack_bfloats(values) as_uint2(convert_ushort4(round_to_bfloats(values)))

#define load_one_bfloat(address) as_float((uint)(ushort) * (address) << 16)
#define load_aligned_bfloat4(address) as_float4(as_uint4(load_aligned_short4(address)) << 16)
#define load_bfloats(address, count) as_float4(as_uint4(load_s16s(address, count)) << 16)
#define store_bfloats(address, count, values) store_s16s(address, count, round_to_bfloats(values))

// clang-format off
#define U8_READS(name) \
    READS(name, int, int4, *, load_aligned_uchar4, load_u8s) WORD_LOAD(name, uchar) LINE_READ(name)
#define S16_READS(name) \
    READS(name, int, int4, *, load_aligned_short4, load_s16s) WORD_LOAD(name, ushort)
#define S32_READS(name) \
    READS(name, int, int4, *, load_aligned_int4, load_s32s) WORD_LOAD(name, uint)
#define F16_READS(name) \
    READS(name, float, float4, load_one_half, load_aligned_half4, load_f16s) WORD_LOAD(name, ushort)
#define BF16_READS(name) \
    READS(name, float, float4, load_one_bfloat, load_aligned_bfloat4, load_bfloats) \
    WORD_LOAD(name, ushort)
#define F32_READS(name) \
    READS(name, float, float4, *, load_aligned_float4, load_f32s) WORD_LOAD(name, uint)
#define U8_WRITES(name) WRITES(name, int4, store_u8s) WORD_STORE(name, uchar)
#define S16_WRITES(name) WRITES(name, int4, store_s16s) WORD_STORE(name, ushort)
#define S32_WRITES(name) \
    WRITES(name, int4, store_s32s) WORD_STORE(name, uint) LONG_WRITES(name, int, int4)
#define F16_WRITES(name) WRITES(name, float4, store_f16s) WORD_STORE(name, ushort)
#define BF16_WRITES(name) WRITES(name, float4, store_bfloats) WORD_STORE(name, ushort)
#define F32_WRITES(name) \
    WRITES(name, float4, store_f32s) WORD_STORE(name, uint) LONG_WRITES(name, float, float4)
// clang-format on
