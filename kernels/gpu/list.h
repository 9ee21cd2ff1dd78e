// Appends to a list (see assay/list.h) on the device. A launch that `uses` "list" passes
// GPU_LIST_ARGS(), which its source takes with LIST().
#ifndef ASSAY_KERNELS_GPU_LIST_H
#define ASSAY_KERNELS_GPU_LIST_H

#include <assay/gpu.h>

// Three arguments.
#define GPU_LIST_ARGS(rows, counter) \
    assay_arg_tensor(rows), assay_arg_tensor(counter), assay_arg_int((rows)->shape.height)

static inline void gpu_list_clear(AssayCall *call, const AssayTensor *counter) {
    const AssayLaunch launch = {
        .source = "list", .entry = "clear_list", .args = {assay_arg_tensor(counter)}};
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
