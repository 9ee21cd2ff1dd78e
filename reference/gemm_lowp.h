// GEMMLowp: sum(x, y) = the sum over k of (a(k, y) + offset_a) * (b(x, k) + offset_b), exactly.
//
// `a` has m rows of k and `b` has k rows of n, both of 8 bits. The offsets are added, as in
// gemmlowp and ACL, so each is minus a zero point. With `constant_b`, packing `b` is set-up.
//
// With no output stage, `dst` holds the sums as S32. The fixed-point stage adds a constant S32 bias
// for each column, if there is one, and requantises to the inputs' type as reference/quantised.h
// says.
#ifndef ASSAY_REFERENCE_GEMM_LOWP_H
#define ASSAY_REFERENCE_GEMM_LOWP_H

#include "reference/quantised.h"

typedef enum { STAGE_NONE, STAGE_FIXED_POINT } OutputStage;

typedef struct {
    int m, n, k;
    int offset_a, offset_b;
    bool constant_b;
    AssayType type;
    OutputStage stage;
    bool has_bias;           // as given; ignored without an output stage
    Requantiser typed;       // as given, so its limits may lie beyond the type's
    Requantiser requantiser; // with limits within the type's
    AssayTensor a, b, bias, dst;
} GemmLowp;

static inline int gemm_lowp_bias(const GemmLowp *op, int column) {
    return op->bias.shape.width > 0 ? (int)assay_get(&op->bias, (AssayPoint){column}) : 0;
}

double gemm_lowp_element(const void *args, int tensor, AssayPoint at);
void gemm_lowp_all_elements(const void *args, const AssayResults *results);

#endif
