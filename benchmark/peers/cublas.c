// cuBLAS as a peer for GEMM, in its default mode, which does not use TF32. The library is opened
// when a case first needs it, so this builds with no CUDA toolkit.
#include "reference/gemm.h"

#include <assay/gpu.h>

#include <dlfcn.h>

enum { AS_IT_IS = 0 };

// Each returns 0 if all is well.
static struct {
    int (*create)(void **handle);
    int (*set_stream)(void *handle, void *stream);
    int (*multiply)(void *handle, int a_form, int b_form, int m, int n, int k, const float *alpha,
                    const float *a, int a_stride, const float *b, int b_stride, const float *beta,
                    float *c, int c_stride);
    void *handle;
} blas;

static bool open_library(void *stream) {
    void *library = dlopen("libcublas.so", RTLD_NOW);
    if (!library)
        return false;
    *(void **)&blas.create = dlsym(library, "cublasCreate_v2");
    *(void **)&blas.set_stream = dlsym(library, "cublasSetStream_v2");
    *(void **)&blas.multiply = dlsym(library, "cublasSgemm_v2");
    return blas.create(&blas.handle) == 0 && blas.set_stream(blas.handle, stream) == 0;
}

// It is column-major, so it computes the transposed product.
static void multiply(const AssayCall *call) {
    const Gemm *op = call->args;
    if (blas.multiply(blas.handle, AS_IT_IS, AS_IT_IS, op->n, op->m, op->k, &op->alpha,
                      assay_gpu_address(call, &op->b), (int)op->b.stride,
                      assay_gpu_address(call, &op->a), (int)op->a.stride, &op->beta,
                      assay_gpu_address(call, &op->dst), (int)op->dst.stride))
        assay_fail(call, "cuBLAS reports an error");
}

static void plan(AssayCall *call) {
    if (blas.handle || open_library(assay_gpu_info(call).queue))
        assay_gpu_host_step(call, multiply);
    else
        assay_skip(call, "it needs libcublas.so");
}

ASSAY_KERNELS({"GEMM", "CUDA", "cublas", plan,
               .supports = "DataType == F32 and Beta == 0 and Batches == 1"})
