// cuBLAS as a peer for GEMM and MatMul, with F32 sums and without TF32. The library is opened
// when a case first needs it, so this builds with no CUDA toolkit.
#include "reference/gemm.h"

#include <assay/gpu.h>

#include <dlfcn.h>

// These have the values of the library's own enums.
enum { REAL_F32 = 0, REAL_F16 = 2, REAL_BF16 = 14 };
enum { SUMS_F32 = 68, NO_NARROW_REDUCTION = 16, ANY_ALGORITHM = -1 };

// What the library's manual advises for an H100. Without it, a graph would allocate in each call.
enum { WORKSPACE_BYTES = 32 << 20 };

// Each returns 0 if all is well.
static struct {
    int (*create)(void **handle);
    int (*set_stream)(void *handle, void *stream);
    int (*set_math)(void *handle, int mode);
    int (*set_workspace)(void *handle, void *workspace, size_t bytes);
    int (*allocate)(void **memory, size_t bytes); // the driver's
    int (*multiply)(void *handle, int transposes_a, int transposes_b, int m, int n, int k,
                    const float *alpha, const void *a, int a_type, int a_stride,
                    long long a_batch_stride, const void *b, int b_type, int b_stride,
                    long long b_batch_stride, const float *beta, void *c, int c_type, int c_stride,
                    long long c_batch_stride, int batches, int sums, int algorithm);
    void *handle;
} blas;

static bool open_library(void *stream) {
    void *library = dlopen("libcublas.so", RTLD_NOW);
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library || !driver)
        return false;
    *(void **)&blas.create = dlsym(library, "cublasCreate_v2");
    *(void **)&blas.set_stream = dlsym(library, "cublasSetStream_v2");
    *(void **)&blas.set_math = dlsym(library, "cublasSetMathMode");
    *(void **)&blas.multiply = dlsym(library, "cublasGemmStridedBatchedEx");
    *(void **)&blas.set_workspace = dlsym(library, "cublasSetWorkspace_v2");
    *(void **)&blas.allocate = dlsym(driver, "cuMemAlloc_v2");
    void *workspace;
    return blas.create(&blas.handle) == 0 && blas.set_stream(blas.handle, stream) == 0 &&
           blas.set_math(blas.handle, NO_NARROW_REDUCTION) == 0 &&
           blas.allocate(&workspace, WORKSPACE_BYTES) == 0 &&
           blas.set_workspace(blas.handle, workspace, WORKSPACE_BYTES) == 0;
}

// It is column-major, so it computes the transposed product.
static void multiply(const AssayCall *call) {
    const Gemm *op = call->args;
    const int type = op->type == ASSAY_F32   ? REAL_F32
                     : op->type == ASSAY_F16 ? REAL_F16
                                             : REAL_BF16;
    if (blas.multiply(blas.handle, op->transposes_b, op->transposes_a, op->n, op->m, op->k,
                      &op->alpha, assay_gpu_address(call, &op->b), type, (int)op->b.stride,
                      op->b.batch_stride, assay_gpu_address(call, &op->a), type, (int)op->a.stride,
                      op->a.batch_stride, &op->beta, assay_gpu_address(call, &op->dst), type,
                      (int)op->dst.stride, op->dst.batch_stride, op->batches, SUMS_F32,
                      ANY_ALGORITHM))
        assay_fail(call, "cuBLAS reports an error");
}

static void plan(AssayCall *call) {
    if (blas.handle || open_library(assay_gpu_info(call).queue))
        assay_gpu_queue_step(call, multiply);
    else
        assay_skip(call, "it needs libcublas.so");
}

ASSAY_KERNELS({"GEMM", "CUDA", "cublas", plan, .supports = "Beta == 0"},
              {"MatMul", "CUDA", "cublas", plan})
