// OpenBLAS as a peer for GEMM.
#include "reference/gemm.h"

#include <assay/assay.h>

#include <cblas.h>

static void prepare(AssayCall *call) {
    openblas_set_num_threads(call->threads);
    // The variable OPENBLAS_CORETYPE, or an old version on a new CPU, can choose slower kernels.
    assay_note(call, "core type %s, of %s", openblas_get_corename(), openblas_get_config());
}

// The stride of a single row may be anything, but BLAS wants at least its width.
static int leading_dimension(const AssayTensor *matrix) {
    return assay_max((int)matrix->stride, matrix->shape.width);
}

// One row goes to SGEMV, which a user of BLAS would call and which is several times as fast.
static void run(const AssayCall *call) {
    const Gemm *op = call->args;
    for (int batch = 0; batch < op->batches; batch++) {
        const float *a = assay_plane(&op->a, batch);
        const float *b = assay_plane(&op->b, batch);
        float *dst = assay_plane(&op->dst, batch);
        if (op->m == 1)
            cblas_sgemv(CblasRowMajor, CblasTrans, op->k, op->n, op->alpha, b,
                        leading_dimension(&op->b), a, 1, op->beta, dst, 1);
        else
            cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, op->m, op->n, op->k, op->alpha,
                        a, leading_dimension(&op->a), b, leading_dimension(&op->b), op->beta, dst,
                        leading_dimension(&op->dst));
    }
}

// BLAS updates c in place. Restoring it between samples cools the caches, so only the cases that
// read c ask for that.
ASSAY_KERNELS({"GEMM", "CPU", "openblas", prepare, run,
               .supports = "DataType == F32 and Beta == 0"},
              {"GEMM", "CPU", "openblas_in_place", prepare, run,
               .supports = "DataType == F32 and Beta != 0", .init = "dst=c"})
