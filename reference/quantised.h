// The fixed-point requantisation of gemmlowp and ACL, which takes a 32-bit sum to 8 bits.
//
// A real factor below 1 is held as multiplier / 2^(31 + shift). The product with the multiplier is
// rounded to nearest with halves up, and the shift then rounds with halves away from zero.
#ifndef ASSAY_REFERENCE_QUANTISED_H
#define ASSAY_REFERENCE_QUANTISED_H

#include "reference/fused_activation.h"

// A tensor's scale and zero point, as parameters.
typedef struct {
    float scale;
    int offset;
} Quantisation;

typedef struct {
    int32_t multiplier; // from 0 to 2^31 - 1
    int shift;          // from 0 to 31
    int offset;         // added after the shift
    int low, high;      // of the stored result
} Requantiser;

static inline bool is_quantised(AssayType type) {
    return type == ASSAY_QASYMM8 || type == ASSAY_QASYMM8_SIGNED;
}

// The stored number that is nearest to a real one, with halves away from zero.
static inline int quantise_limit(const AssayTensor *tensor, float real) {
    const double steps = round((double)(real / tensor->scale));
    return (int)assay_round_to(tensor->type, steps + tensor->zero_point);
}

// The factor must be from 2^-32 up to 1, and the activation must not be FUSED_LEAKY_RELU.
static inline Requantiser requantiser_for(double factor, const AssayTensor *dst,
                                          FusedActivation activation) {
    int exponent;
    double multiplier = round(ldexp(frexp(factor, &exponent), 31));
    if (multiplier == 0x1p31) {
        multiplier = exponent < 0 ? 0x1p30 : INT32_MAX;
        exponent += exponent < 0;
    }
    const Ramp ramp = fused_ramp(activation);
    return (Requantiser){(int32_t)multiplier, -exponent, dst->zero_point,
                         quantise_limit(dst, ramp.low), quantise_limit(dst, ramp.high)};
}

// The factor that converts a sum of products of `src` and `weights` to the scale of `dst`.
static inline double product_factor(const AssayTensor *src, const AssayTensor *weights,
                                    const AssayTensor *dst) {
    return (double)src->scale * (double)weights->scale / (double)dst->scale;
}

// This is for references. Kernels have their own, in kernels/simd/requantise.h and the GPU sources.
static inline int requantise(const Requantiser *requantiser, int32_t sum) {
    const int64_t high = ((int64_t)sum * requantiser->multiplier + (1 << 30)) >> 31;
    const double shifted = round(ldexp((double)high, -requantiser->shift));
    return (int)fmin(fmax(shifted + requantiser->offset, requantiser->low), requantiser->high);
}

#endif
