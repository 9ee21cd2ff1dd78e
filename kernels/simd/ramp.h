// A fused activation on the vector layer.
#ifndef ASSAY_KERNELS_SIMD_RAMP_H
#define ASSAY_KERNELS_SIMD_RAMP_H

#include "kernels/simd/vector.h"
#include "reference/fused_activation.h"

typedef struct {
    vf32 slope, low, high;
    bool is_leaky;
} VectorRamp;

static inline VectorRamp vector_ramp(FusedActivation activation) {
    const Ramp ramp = fused_ramp(activation);
    return (VectorRamp){f32_splat(ramp.slope), f32_splat(ramp.low), f32_splat(ramp.high),
                        ramp.slope != 1};
}

static inline vf32 f32_ramp(const VectorRamp *ramp, vf32 x) {
    const vf32 zero = f32_splat(0);
    if (ramp->is_leaky)
        return f32_fma(f32_min(x, zero), ramp->slope, f32_max(x, zero));
    return f32_min(f32_max(x, ramp->low), ramp->high);
}

#endif
