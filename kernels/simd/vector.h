// The vector layer. A source that includes it is built once for each instruction set.
//
// Vectors are the compiler's own, so C's operators work on them. The header of each instruction set
// adds what operators cannot say, and defines BACKEND, PER_ISA(name) and the size and number of its
// vectors.
#ifndef ASSAY_KERNELS_SIMD_VECTOR_H
#define ASSAY_KERNELS_SIMD_VECTOR_H

#include <assay/kernel.h>

#include <string.h>

// For helpers whose arguments must become constants, such as a type or a function.
#define SPECIALISED static inline __attribute__((always_inline))

#if defined(__AVX512F__)
#include "kernels/x86/vector_avx512.h"
#elif defined(__AVX2__)
#include "kernels/x86/vector_avx2.h"
#elif defined(__ARM_FEATURE_SVE_BITS) && __ARM_FEATURE_SVE_BITS > 0
#include "kernels/sve/vector_sve.h"
#elif defined(__ARM_NEON)
#include "kernels/neon/vector_neon.h"
#else
#error "the compiler's flags select no instruction set that the vector layer has"
#endif

enum { F32_LANES = VECTOR_BYTES / 4, CACHE_LINE = 64, LINE_FLOATS = CACHE_LINE / 4 };

// `count` vectors in a row. NEON takes four in one instruction, which also keeps GCC from loading
// so far ahead that it must spill them.
SPECIALISED void f32_load_several(vf32 *vectors, const float *floats, int count) {
#if defined(VECTOR_IS_NEON)
    if (count == 4) {
        const float32x4x4_t four = vld1q_f32_x4(floats);
        for (int i = 0; i < 4; i++)
            vectors[i] = four.val[i];
        return;
    }
#endif
    for (ptrdiff_t i = 0; i < count; i++)
        vectors[i] = f32_load(floats + i * F32_LANES);
}

// Elements of an F32 or F16 array, from `index` on. With a `count` below F32_LANES, nothing past
// it is touched, and the other lanes read as 0.
SPECIALISED vf32 reals_load(AssayType type, const void *array, ptrdiff_t index, int count) {
    if (type == ASSAY_F16) {
        const uint16_t *halves = (const uint16_t *)array + index;
        return count >= F32_LANES ? f16_load(halves) : f16_load_part(halves, count);
    }
    const float *floats = (const float *)array + index;
    return count >= F32_LANES ? f32_load(floats) : f32_load_part(floats, count);
}

SPECIALISED void reals_store(AssayType type, void *array, ptrdiff_t index, int count, vf32 values) {
    if (type == ASSAY_F16 && count >= F32_LANES)
        f16_store((uint16_t *)array + index, values);
    else if (type == ASSAY_F16)
        f16_store_part((uint16_t *)array + index, count, values);
    else if (count >= F32_LANES)
        f32_store((float *)array + index, values);
    else
        f32_store_part((float *)array + index, count, values);
}

enum { MAP_UNROLL = 4, MAP_TILE = MAP_UNROLL * F32_LANES };

typedef vf32 VectorFunction(const void *args, vf32 x);

SPECIALISED void map_one_type(AssayType type, void *dst, const void *src, ptrdiff_t count,
                              VectorFunction *function, const void *args) {
    ptrdiff_t done = 0;
    for (; done + MAP_TILE <= count; done += MAP_TILE) {
        vf32 tile[MAP_UNROLL];
        for (ptrdiff_t i = 0; i < MAP_UNROLL; i++)
            tile[i] = function(args, reals_load(type, src, done + i * F32_LANES, F32_LANES));
        for (ptrdiff_t i = 0; i < MAP_UNROLL; i++)
            reals_store(type, dst, done + i * F32_LANES, F32_LANES, tile[i]);
    }
    for (; done < count; done += F32_LANES) {
        const int left = (int)(count - done);
        reals_store(type, dst, done, left, function(args, reals_load(type, src, done, left)));
    }
}

// dst[i] = function(args, src[i]) for F32 or F16 arrays, which may be the same one.
SPECIALISED void map_reals(AssayType type, void *dst, const void *src, int count,
                           VectorFunction *function, const void *args) {
    if (type == ASSAY_F16)
        map_one_type(ASSAY_F16, dst, src, count, function, args);
    else
        map_one_type(ASSAY_F32, dst, src, count, function, args);
}

#endif
