// The x86 part of kernels/simd/interleave.h. Include that instead.
//
// Byte shuffles work only within segments, so each segment must first get the bytes of its own
// pixels. For that, each instruction set has:
//
//   segments_load3(from, triple)   gives segment i in memory to vector i % 3
//   segments_store3(to, triple)    the inverse of segments_load3()
//   spread_order(values)           the inverse of restore_order(4, values)
//   segments_shuffle(values, indices), u8_select(mask, chosen, other)
#ifndef ASSAY_KERNELS_X86_INTERLEAVE_X86_H
#define ASSAY_KERNELS_X86_INTERLEAVE_X86_H

#if defined(VECTOR_IS_AVX512)
#include "kernels/x86/interleave_avx512.h"
#define IN_EACH_SEGMENT(...) ((vu8){__VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__})
#elif defined(VECTOR_IS_AVX2)
#include "kernels/x86/interleave_avx2.h"
#define IN_EACH_SEGMENT(...) ((vu8){__VA_ARGS__, __VA_ARGS__})
#endif

#define BYTE_PLACES IN_EACH_SEGMENT(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)

// Byte j of segment i belongs to channel (i + j) % 3. So at each position exactly one of the three
// vectors holds a given channel, and two selects collect it. This takes byte j from vector (turn -
// j) % 3.
SPECIALISED vu8 select_thirds(const vu8 vectors[3], int turn) {
    const vu8 others =
        u8_select((vu8)(BYTE_PLACES % 3 == 1), vectors[(turn + 2) % 3], vectors[(turn + 1) % 3]);
    return u8_select((vu8)(BYTE_PLACES % 3 == 0), vectors[turn], others);
}

SPECIALISED void load_threes(const uint8_t *from, vu8 *samples) {
    vu8 triple[3];
    segments_load3(from, triple);
    for (uint8_t i = 0; i < 3; i++)
        samples[i] = segments_shuffle(select_thirds(triple, i), (BYTE_PLACES * 3 + i) & 15);
}

// Multiplying by 11 undoes multiplying by 3, modulo 16.
SPECIALISED void store_threes(uint8_t *to, const vu8 *samples) {
    vu8 backward[3];
    for (uint8_t i = 0; i < 3; i++)
        backward[(3 - i) % 3] = segments_shuffle(samples[i], (BYTE_PLACES - i) * 11 & 15);
    const vu8 triple[] = {select_thirds(backward, 0), select_thirds(backward, 2),
                          select_thirds(backward, 1)};
    segments_store3(to, triple);
}

// Zips vectors 0 and 2, and 1 and 3, and then the results, by elements of these sizes.
SPECIALISED void zip_four(vu8 *zipped, const vu8 *given, int first_size, int second_size) {
    for (int i = 0; i < 4; i++)
        zipped[i] = segments_zip(second_size, segments_zip(first_size, given[0], given[2], i / 2),
                                 segments_zip(first_size, given[1], given[3], i / 2), i % 2);
}

SPECIALISED void load_fours(const uint8_t *from, vu8 *samples) {
    const vu8 by_sample = (BYTE_PLACES & 3) * 4 + BYTE_PLACES / 4;
    vu8 sorted[4];
    for (int i = 0; i < 4; i++)
        sorted[i] = segments_shuffle(u8_load(from + i * U8_LANES), by_sample);
    zip_four(samples, sorted, 4, 4);
    for (int i = 0; i < 4; i++)
        samples[i] = restore_order(4, samples[i]);
}

SPECIALISED void store_fours(uint8_t *to, const vu8 *samples) {
    vu8 spread[4];
    vu8 pixels[4];
    for (int i = 0; i < 4; i++)
        spread[i] = spread_order(samples[i]);
    zip_four(pixels, spread, 1, 1);
    for (int i = 0; i < 4; i++)
        u8_store(to + i * U8_LANES, pixels[i]);
}

SPECIALISED void load_twos(const uint8_t *from, vu8 *samples) {
    const vu16 first = (vu16)u8_load(from);
    const vu16 second = (vu16)u8_load(from + U8_LANES);
    samples[0] = restore_order(2, u8_from_s16((vs16)(first & 0xFF), (vs16)(second & 0xFF)));
    samples[1] = restore_order(2, u8_from_s16((vs16)(first >> 8), (vs16)(second >> 8)));
}

SPECIALISED void u8_load_interleaved(int count, const uint8_t *from, vu8 *samples) {
    if (count == 2)
        load_twos(from, samples);
    else if (count == 3)
        load_threes(from, samples);
    else
        load_fours(from, samples);
}

SPECIALISED void u8_store_interleaved(int count, uint8_t *to, const vu8 *samples) {
    if (count == 2)
        s16_store_halves((int16_t *)to, (vs16)segments_zip(1, samples[0], samples[1], 0),
                         (vs16)segments_zip(1, samples[0], samples[1], 1));
    else if (count == 3)
        store_threes(to, samples);
    else
        store_fours(to, samples);
}

static inline vs16 s16_scaled_difference(vu8 a, vu8 b, int half) {
    return s16_weighted_sum(a, 1 << DIFFERENCE_BITS, b, -(1 << DIFFERENCE_BITS), half);
}

static inline vu8 s8_from_scaled(vs16 low, vs16 high) {
    const vs16 unscale = (vs16){0} + (1 << (15 - DIFFERENCE_BITS));
    return s8_from_s16(s16_mul_fraction(low, unscale), s16_mul_fraction(high, unscale));
}

#endif
