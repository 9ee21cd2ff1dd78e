// The activations that a layer can apply to its own results. They mean what ActivationLayer's do.
#ifndef ASSAY_REFERENCE_FUSED_ACTIVATION_H
#define ASSAY_REFERENCE_FUSED_ACTIVATION_H

#include <assay/operator.h>

#include <math.h>

typedef enum {
    FUSED_NONE,
    FUSED_RELU,
    FUSED_BOUNDED_RELU,    // from 0 to a
    FUSED_LU_BOUNDED_RELU, // from b to a
    FUSED_LEAKY_RELU,      // slope a
} FusedFunction;

typedef struct {
    FusedFunction function;
    float a, b;
} FusedActivation;

// Every fused activation is min(max(x < 0 ? slope * x : x, low), high).
typedef struct {
    float slope, low, high;
} Ramp;

static inline Ramp fused_ramp(FusedActivation activation) {
    // These are in the order of FusedFunction, because C++ code includes this file and has no array
    // designators.
    const Ramp ramps[] = {{1, -INFINITY, INFINITY},
                          {1, 0, INFINITY},
                          {1, 0, activation.a},
                          {1, activation.b, activation.a},
                          {activation.a, -INFINITY, INFINITY}};
    return ramps[activation.function];
}

static inline double fused_apply(FusedActivation activation, double x) {
    const Ramp ramp = fused_ramp(activation);
    const double sloped = x < 0 ? (double)ramp.slope * x : x;
    return isnan(x) ? x : fmin(fmax(sloped, (double)ramp.low), (double)ramp.high);
}

// The bound on a result whose argument was within `bound`. A leaky slope scales that error, and
// adds one rounding. With NaN the result is undefined, since instruction sets differ on its minimum
// and maximum.
static inline double fused_bound(FusedActivation activation, double result, double bound) {
    if (isnan(result) && activation.function != FUSED_NONE)
        return HUGE_VAL;
    if (activation.function != FUSED_LEAKY_RELU)
        return bound;
    return fmax(fabs((double)activation.a), 1) * bound * (1 + ASSAY_UNIT) +
           ASSAY_UNIT * fabs(result);
}

#endif
