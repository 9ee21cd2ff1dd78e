// The Compute Library's matrix product and softmax.
#include "benchmark/peers/acl/acl.h"
#include "reference/gemm.h"
#include "reference/softmax_layer.h"

#include <arm_compute/runtime/NEON/functions/NEGEMM.h>
#include <arm_compute/runtime/NEON/functions/NESoftmaxLayer.h>

namespace acl {

// With ConstantB, the library packs b on its first run, which is never a timed one. But then it
// takes c for a row of biases, so it is told of that only where there is no c.
static void gemm(Job &job, const Gemm &op) {
    const bool has_c = op.beta != 0;
    job.function<arm::NEGEMM>().configure(
        job.input(op.a), job.input(op.b), has_c ? job.input(op.c) : nullptr, job.output(op.dst),
        op.alpha, op.beta, arm::GEMMInfo(false, false, op.constant_b && !has_c));
}

static void softmax(Job &job, const SoftmaxLayer &op) {
    job.function<arm::NESoftmaxLayer>().configure(job.input(op.src), job.output(op.dst), op.beta);
}

PEER_ROWS(row<gemm>("GEMM").only("DataType == F32 and Batches == 1"),
          row<softmax>("SoftmaxLayer").only("DataType == F32 and Axis == 0"),
          row<softmax>("SoftmaxLayer", "acl_quantised")
              .only("DataType == QASYMM8 and Axis == 0")
              .differs("The Compute Library truncates.", 1.01))

} // namespace acl
