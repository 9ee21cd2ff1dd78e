// The angles of gradients, on the vector layer.
#ifndef ASSAY_KERNELS_SIMD_DETECTORS_ANGLES_H
#define ASSAY_KERNELS_SIMD_DETECTORS_ANGLES_H

#include "kernels/simd/integer.h"
#include "reference/phase.h"

// atan(t) in turns, for t from -1 to 1. This is the best odd polynomial that is exact at 1, and
// before rounding it is within 1.8e-6 radians.
static inline vf32 arctangent(vf32 t) {
    const vf32 square = t * t;
    vf32 sum = f32_fma(f32_splat(-0.00181874889F), square, f32_splat(0.00826388411F));
    sum = f32_fma(sum, square, f32_splat(-0.018427277F));
    sum = f32_fma(sum, square, f32_splat(0.0307636485F));
    sum = f32_fma(sum, square, f32_splat(-0.0529325753F));
    return f32_fma(sum, square, f32_splat(0.159151062F)) * t;
}

// The angle of the integer gradient (dx, dy), in turns: up to 1, or up to 1/2 if unsigned. It uses
// atan(x / y) = 1/8 turn + atan((x - y) / (x + y)), which needs no choice of octant. A tiny amount
// added to |dx| gives (0, 0) the angle 0.
SPECIALISED vf32 gradient_turns(PhaseAngles angles, vf32 dx, vf32 dy) {
    const vf32 across = f32_abs(dx) + 0x1p-30F;
    const vf32 down = f32_abs(dy);
    const vf32 to_y_axis = 0.125F + arctangent((across - down) / (across + down));
    const vs32 mirror = ((vs32)dx ^ (vs32)dy) & INT32_MIN;
    const vf32 turns = 0.25F - (vf32)((vs32)to_y_axis ^ mirror);
    if (angles == PHASE_UNSIGNED)
        return turns;
    return turns + (vf32)(((vs32)dy >> 31) & (vs32)f32_splat(0.5F));
}

#endif
