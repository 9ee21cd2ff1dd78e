#include "reference/gemm_lowp.h"

double gemm_lowp_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const GemmLowp *op = args;
    double sum = gemm_lowp_bias(op, at.x);
    for (int k = 0; k < op->k; k++)
        sum += (assay_get(&op->a, (AssayPoint){k, at.y}) + op->offset_a) *
               (assay_get(&op->b, (AssayPoint){at.x, k}) + op->offset_b);
    return op->stage == STAGE_NONE ? sum : requantise(&op->requantiser, (int32_t)sum);
}
