// cuBLAS as a peer for GEMM, in its default mode, which does not use TF32. The libraries are opened
// when a case first needs them, so this builds with no CUDA toolkit.
#include "reference/gemm.h"

#include <assay/kernel.h>

#include <dlfcn.h>

enum { TO_DEVICE = 1, TO_HOST = 2, AS_IT_IS = 0 };

// Each returns 0 if all is well.
static struct {
    int (*allocate)(void **memory, size_t bytes);
    int (*release)(void *memory);
    int (*copy)(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                size_t height, int direction);
    int (*wait)(void);
    int (*create)(void **handle);
    int (*multiply)(void *handle, int a_form, int b_form, int m, int n, int k, const float *alpha,
                    const float *a, int a_stride, const float *b, int b_stride, const float *beta,
                    float *c, int c_stride);
    void *handle;
} cuda;

typedef struct {
    void *a, *b, *dst;
} Matrices;

static bool open_libraries(void) {
    void *runtime = dlopen("libcudart.so", RTLD_NOW);
    void *blas = dlopen("libcublas.so", RTLD_NOW);
    if (!runtime || !blas)
        return false;
    *(void **)&cuda.allocate = dlsym(runtime, "cudaMalloc");
    *(void **)&cuda.release = dlsym(runtime, "cudaFree");
    *(void **)&cuda.copy = dlsym(runtime, "cudaMemcpy2D");
    *(void **)&cuda.wait = dlsym(runtime, "cudaDeviceSynchronize");
    *(void **)&cuda.create = dlsym(blas, "cublasCreate_v2");
    *(void **)&cuda.multiply = dlsym(blas, "cublasSgemm_v2");
    return cuda.create(&cuda.handle) == 0;
}

static void prepare(AssayCall *call) {
    const Gemm *op = call->args;
    if (!cuda.handle && !open_libraries()) {
        assay_skip(call, "it needs libcudart.so and libcublas.so, and a GPU for them");
        return;
    }
    Matrices *on_device = call->state = assay_keep(call, sizeof *on_device);
    if (cuda.allocate(&on_device->a, assay_bytes(&op->a)) ||
        cuda.allocate(&on_device->b, assay_bytes(&op->b)) ||
        cuda.allocate(&on_device->dst, assay_bytes(&op->dst)))
        assay_skip(call, "the GPU is out of memory");
    assay_note(call, "each call waits for the GPU, which a small case pays dearly for");
}

static void release(AssayCall *call) {
    const Matrices *on_device = call->state;
    if (!on_device)
        return;
    cuda.release(on_device->a);
    cuda.release(on_device->b);
    cuda.release(on_device->dst);
}

static void transfer(const AssayCall *call, const AssayTensor *host, void *device, int direction) {
    const size_t width = assay_row_bytes(host);
    const size_t pitch = host->shape.height > 1 ? (size_t)host->stride * sizeof(float) : width;
    const size_t height = (size_t)host->shape.height;
    if (direction == TO_DEVICE
            ? cuda.copy(device, width, host->data, pitch, width, height, direction)
            : cuda.copy(host->data, pitch, device, width, width, height, direction))
        assay_fail(call, "CUDA cannot copy a matrix");
}

static void copy_in(const AssayCall *call) {
    const Gemm *op = call->args;
    const Matrices *on_device = call->state;
    transfer(call, &op->a, on_device->a, TO_DEVICE);
    transfer(call, &op->b, on_device->b, TO_DEVICE);
    transfer(call, &op->dst, on_device->dst, TO_DEVICE); // its poison
}

static void copy_out(const AssayCall *call) {
    const Gemm *op = call->args;
    transfer(call, &op->dst, ((const Matrices *)call->state)->dst, TO_HOST);
}

// It is column-major, so it computes the transposed product.
static void run(const AssayCall *call) {
    const Gemm *op = call->args;
    const Matrices *on_device = call->state;
    if (cuda.multiply(cuda.handle, AS_IT_IS, AS_IT_IS, op->n, op->m, op->k, &op->alpha,
                      on_device->b, op->n, on_device->a, op->k, &op->beta, on_device->dst, op->n) ||
        cuda.wait())
        assay_fail(call, "cuBLAS reports an error");
}

ASSAY_KERNELS({"GEMM", "CUDA", "cublas", prepare, run, release,
               .supports = "DataType == F32 and Beta == 0 and Batches == 1", .copy_in = copy_in,
               .copy_out = copy_out})
