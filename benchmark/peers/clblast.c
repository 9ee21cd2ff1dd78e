// CLBlast as a peer for GEMM, on Assay's own queue and buffers.
#include "reference/gemm.h"

#include <assay/gpu.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>

// The stride of a single row may be anything, but BLAS wants at least its width.
static size_t leading_dimension(const AssayTensor *matrix) {
    return (size_t)assay_max((int)matrix->stride, matrix->shape.width);
}

static CLBlastStatusCode multiply(const Gemm *op, cl_command_queue *queue, cl_mem workspace) {
    const AssayTensor *a = &op->a;
    const AssayTensor *b = &op->b;
    const AssayTensor *dst = &op->dst;
    const size_t m = (size_t)op->m;
    const size_t n = (size_t)op->n;
    const size_t k = (size_t)op->k;
    if (op->batches > 1)
        return CLBlastSgemmStridedBatched(
            CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, m, n, k, op->alpha,
            a->buffer, (size_t)a->offset, leading_dimension(a), (size_t)a->batch_stride, b->buffer,
            (size_t)b->offset, leading_dimension(b), (size_t)b->batch_stride, 0, dst->buffer,
            (size_t)dst->offset, leading_dimension(dst), (size_t)dst->batch_stride,
            (size_t)op->batches, queue, NULL);
    return CLBlastSgemmWithTempBuffer(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo,
                                      m, n, k, op->alpha, a->buffer, (size_t)a->offset,
                                      leading_dimension(a), b->buffer, (size_t)b->offset,
                                      leading_dimension(b), 0, dst->buffer, (size_t)dst->offset,
                                      leading_dimension(dst), queue, NULL, workspace);
}

static void step(const AssayCall *call) {
    const AssayTensor *workspace = call->state;
    cl_command_queue queue = assay_gpu_info(call).queue;
    const CLBlastStatusCode status = multiply(call->args, &queue, workspace->buffer);
    if (status != CLBlastSuccess)
        assay_fail(call, "CLBlast gives the status %d", (int)status);
}

// Left to itself, it would allocate its padded copies in every call.
static void prepare(AssayCall *call) {
    const Gemm *op = call->args;
    cl_command_queue queue = assay_gpu_info(call).queue;
    size_t bytes = 0;
    CLBlastSGemmTempBufferSize(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo,
                               (size_t)op->m, (size_t)op->n, (size_t)op->k, (size_t)op->a.offset,
                               leading_dimension(&op->a), (size_t)op->b.offset,
                               leading_dimension(&op->b), (size_t)op->dst.offset,
                               leading_dimension(&op->dst), &queue, &bytes);
    const AssayShape floats = {(int)(bytes / sizeof(float)) + 1, 1, 1, 1};
    call->state = (void *)assay_gpu_scratch(call, ASSAY_F32, floats);
    assay_note(call, "the host only calls CLBlast, which queues its own launches");
    assay_gpu_host_step(call, step);
}

ASSAY_KERNELS({"GEMM", "CL", "clblast", prepare, .supports = "DataType == F32 and Beta == 0"})
