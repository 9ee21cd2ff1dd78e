#include "reference/copy.h"

#include <assay/gpu.h>

enum { ITEM_BYTES = 16 };

static void plan(AssayCall *call) {
    const Copy *op = call->args;
    const int size = assay_types[op->type].size;
    const AssayLaunch launch = {.source = "copy",
                                .entry = "copy_rows",
                                .defines = {{"SIZE", size}},
                                .args = {assay_arg_tensor(&op->dst), assay_arg_tensor(&op->src)}};
    assay_gpu_map(call, &launch, ITEM_BYTES / size);
}

static void transfer(const AssayCall *call) {
    const Copy *op = call->args;
    assay_gpu_transfer(call, &op->dst, &op->src);
}

static void plan_transfer(AssayCall *call) {
    assay_gpu_host_step(call, transfer);
}

ASSAY_KERNELS({"Copy", "GPU", "default", .prepare = plan, .tile = {ITEM_BYTES}},
              {"Copy", "GPU", "upload", .prepare = plan_transfer, .tile = {4}, .on_host = "src"},
              {"Copy", "GPU", "download", .prepare = plan_transfer, .tile = {4}, .on_host = "dst"})
