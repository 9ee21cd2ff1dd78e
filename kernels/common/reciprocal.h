// Division by a constant as a multiplication, exact for dividends below 2^30 in magnitude.
#ifndef ASSAY_KERNELS_COMMON_RECIPROCAL_H
#define ASSAY_KERNELS_COMMON_RECIPROCAL_H

#include <assert.h>
#include <stdint.h>

// n / divisor is n * factor / 2^(30 + shift) rounded down, plus one if n is negative. The factor
// is too large by at most 1, so that product is too large by less than 1 / divisor.
typedef struct {
    int32_t factor;
    int shift; // ceil(log2(divisor))
} Reciprocal;

static inline Reciprocal reciprocal_of(int divisor) {
    assert(divisor >= 1 && divisor <= 1 << 30);
    int shift = 0;
    while (1 << shift < divisor)
        shift++;
    return (Reciprocal){(int32_t)((INT64_C(1) << (30 + shift)) / divisor + 1), shift};
}

#endif
