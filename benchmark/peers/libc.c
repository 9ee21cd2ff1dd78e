// The C library's memcpy() as a peer for Copy.
#include "reference/copy.h"

#include <assay/assay.h>

#include <string.h>

static void copy_span(const void *args, void *dst, const void *src, int count) {
    const Copy *op = args;
    memcpy(dst, src, (size_t)count * (size_t)assay_types[op->type].size);
}

static void run(const AssayCall *call) {
    const Copy *op = call->args;
    assay_map(call, &op->dst, &op->src, copy_span);
}

ASSAY_KERNELS({"Copy", "CPU", "libc", .run = run})
