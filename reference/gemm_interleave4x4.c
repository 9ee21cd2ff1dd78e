#include "reference/gemm_interleave4x4.h"

double gemm_interleave4x4_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const GemmInterleave4x4 *op = args;
    const AssayPoint from = {at.x / INTERLEAVED_ROWS,
                             at.y * INTERLEAVED_ROWS + at.x % INTERLEAVED_ROWS, at.z, at.n};
    return from.y < op->shape.height ? assay_get(&op->src, from) : 0;
}
