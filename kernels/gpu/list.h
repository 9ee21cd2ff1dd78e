// Appends to a list (see assay/list.h) on the device, with list.gpu.
#ifndef ASSAY_KERNELS_GPU_LIST_H
#define ASSAY_KERNELS_GPU_LIST_H

#include <assay/gpu.h>

#define LIST_ARGS(rows, counter)                                                                \
    assay_output("list", rows), assay_viewed(ASSAY_WORDS, assay_output("list_count", counter)), \
        assay_int("list_capacity", (rows)->shape.height)

static inline void gpu_list_clear(AssayCall *call, const AssayTensor *counter) {
    const AssayLaunch launch = {
        .source = "list", .entry = "clear_list", .args = {assay_output("list_count", counter)}};
    assay_gpu_launch(call, &launch);
}

// For host steps: copies the first `count` rows of a list between the host and the device.
static inline void gpu_list_transfer(const AssayCall *call, AssayTensor dst, AssayTensor src,
                                     int count) {
    dst.shape.height = src.shape.height = count;
    if (count > 0)
        assay_gpu_transfer(call, &dst, &src);
}

#endif
