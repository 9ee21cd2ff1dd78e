// The binomial blurs of size 3 and 5. Their sums reach 256 * 255, which fits 16 bits unsigned.
//
// A 16-bit lane holds an even pixel and the odd one after it. Summing the even and the odd pixels
// separately widens and narrows them without a shuffle.
#ifndef ASSAY_KERNELS_SIMD_IMAGE_GAUSSIAN_H
#define ASSAY_KERNELS_SIMD_IMAGE_GAUSSIAN_H

#include "kernels/simd/image/filter.h"

// Sums down the columns, with a vector of margin each way.
typedef struct {
    _Alignas(VECTOR_BYTES) int16_t even[S16_LANES + FILTER_STRIP / 2 + S16_LANES];
    _Alignas(VECTOR_BYTES) int16_t odd[S16_LANES + FILTER_STRIP / 2 + S16_LANES];
} ColumnSums;

SPECIALISED vu16 binomial_sum(int size, const vu16 *terms) {
    if (size == 3)
        return (terms[0] + terms[1]) + (terms[1] + terms[2]);
    return terms[0] + terms[4] + 4 * (terms[1] + terms[3]) + 6 * terms[2];
}

// A lane is even + 256 * odd, so the sum of the even pixels is the sum of the lanes less 256 times
// that of the odd ones.
SPECIALISED void blur_down(int size, const FilterRow *row, ColumnSums *sums) {
    for (ptrdiff_t i = 0; i <= row->count / 2 + S16_LANES; i += S16_LANES) {
        vu16 both[5];
        vu16 odd[5];
        for (int j = 0; j < size; j++) {
            both[j] = (vu16)u8_load(row->src[j] - U8_LANES + 2 * i);
            odd[j] = both[j] >> 8;
        }
        const vu16 odd_sum = binomial_sum(size, odd);
        s16_store(sums->odd + i, (vs16)odd_sum);
        s16_store(sums->even + i, (vs16)(binomial_sum(size, both) - (odd_sum << 8)));
    }
}

SPECIALISED void blur(int size, FilterRow row) {
    assert(row.count % U8_LANES == 0 && row.count <= FILTER_STRIP);
    ColumnSums sums;
    blur_down(size, &row, &sums);
    const int shift = 2 * (size - 1);
    for (ptrdiff_t i = 0; i < row.count / 2; i += S16_LANES) {
        vu16 columns[6]; // from two before the even pixel to two after the odd one
        for (int k = 0; k < 6; k++)
            columns[k] = (vu16)s16_load((k % 2 ? sums.odd : sums.even) + S16_LANES + i + k / 2 - 1);
        const vu16 even = binomial_sum(size, columns + 2 - size / 2);
        const vu16 odd = binomial_sum(size, columns + 3 - size / 2);
        u8_store((uint8_t *)row.dst[0] + 2 * i,
                 (vu8)(even >> shift | (odd << (8 - shift) & 0xFF00)));
    }
}

#endif
