#include "reference/equalize_histogram.h"

#include "kernels/gpu/image/byte_map.h"
#include "kernels/gpu/image/histogram.h"

static void plan(AssayCall *call) {
    const EqualizeHistogram *op = call->args;
    const AssayTensor *levels =
        assay_gpu_scratch(call, ASSAY_U32, (AssayShape){HISTOGRAM_LEVELS, 1, 1, 1});
    gpu_from_histogram(call, "spread_levels", levels, &op->src,
                       assay_arg_int((int)assay_elements(op->shape)));
    gpu_map_bytes(call, "look_up", &op->dst, &op->src, (AssayArg){ASSAY_ARG_BUFFER, levels});
}

ASSAY_KERNELS({"EqualizeHistogram", "GPU", "default", .prepare = plan, .tile = {BYTE_MAP_SPAN}})
