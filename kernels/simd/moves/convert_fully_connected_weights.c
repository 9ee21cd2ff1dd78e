#include "kernels/common/views.h"
#include "kernels/simd/moves/rearrange.h"

static void run(const AssayCall *call) {
    const Transpose transposition = weights_transposition(call->args);
    PER_ISA(transpose)(call, &transposition);
}

ASSAY_KERNELS({"ConvertFullyConnectedWeights", BACKEND, "default", .run = run,
               .tile = {SEGMENT_BYTES, F32_LANES}})
