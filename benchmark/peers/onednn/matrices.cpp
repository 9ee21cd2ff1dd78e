#include "benchmark/peers/onednn/onednn.h"

extern "C" {
#include "reference/gemm.h"
}

using namespace peer;

namespace {

// The stride of a single row or matrix may be anything, but the library wants it to clear the rest.
Desc matrices(const AssayTensor &tensor) {
    const AssayShape shape = tensor.shape;
    const ptrdiff_t stride = shape.height > 1 ? tensor.stride : shape.width;
    if (shape.batches == 1)
        return strided({shape.height, shape.width}, {stride, 1});
    return strided({shape.batches, shape.height, shape.width}, {tensor.batch_stride, stride, 1});
}

// Only a constant b may be packed beforehand, as for every other kernel.
void multiply(Dnnl &job, const Gemm &op) {
    dnnl::post_ops steps;
    if (op.alpha != 1)
        steps.append_eltwise(dnnl::algorithm::eltwise_linear, op.alpha, 0);
    dnnl::primitive_attr attributes;
    attributes.set_post_ops(steps);
    const Desc b = matrices(op.b);
    job.use(dnnl::matmul::primitive_desc(job.engine, matrices(op.a),
                                         op.constant_b ? any_layout(b) : b, matrices(op.dst),
                                         attributes));
    job.bind(DNNL_ARG_SRC, op.a, matrices(op.a));
    job.bind(DNNL_ARG_WEIGHTS, op.b, b);
    job.bind(DNNL_ARG_DST, op.dst, matrices(op.dst));
}

} // namespace

PEER_ROWS(onednn<multiply>("GEMM").only("Beta == 0"))
