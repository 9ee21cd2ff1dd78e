// The weights of a quantised convolution, as the signed matrix b.
#ifndef ASSAY_KERNELS_SIMD_GEMM_LOWP_WEIGHTS_H
#define ASSAY_KERNELS_SIMD_GEMM_LOWP_WEIGHTS_H

#include "kernels/simd/gemm/lowp_packing.h"

// The zero point, once the bytes are XORed with signed_flip().
static inline int signed_zero_point(const AssayTensor *weights) {
    return weights->zero_point + flip_shift(weights->type, signed_flip(weights->type));
}

// Row k of b, from the column of `output` on. Depth runs over channels first, and then over taps.
static inline vu8 row_of_b(const AssayTensor *weights, int k, int output, int columns) {
    assert(columns <= LOWP_COLUMNS);
    const AssayShape shape = weights->shape;
    AssayPoint at = {0, 0, k, output};
    if (k >= shape.channels) {
        const int tap = k / shape.channels;
        at = (AssayPoint){tap % shape.width, tap / shape.width, k % shape.channels, output};
    }
    const uint8_t *first = (const uint8_t *)weights->data + assay_index(weights, at);
    if (weights->batch_stride == 1)
        return bytes_load(first, columns);
    uint8_t row[LOWP_COLUMNS] = {0};
    for (int x = 0; x < columns; x++)
        row[x] = first[x * weights->batch_stride];
    return u8_load(row);
}

#endif
