// Launches for operators that only move elements. They take views of tensors too.
#ifndef ASSAY_KERNELS_GPU_MOVES_REARRANGE_H
#define ASSAY_KERNELS_GPU_MOVES_REARRANGE_H

#include "reference/transpose.h"

#include <assay/gpu.h>

enum { COPY_ITEM_BYTES = 16, GATHER_SPAN = 4, GATHER_ARGS = 3 };

// Whether the device can reach each row by words, which GLES needs of most launches.
bool gpu_can_address(const AssayCall *call, const AssayTensor *view);

// Copies elements in the order of memory. The shapes may differ, if both can be addressed.
void gpu_copy_in_order(AssayCall *call, const AssayTensor *dst, const AssayTensor *src);

// Copies `src` to a corner in `dst`, and gives the rest of that its zero point.
void gpu_place(AssayCall *call, const AssayTensor *dst, const AssayTensor *src, AssayPoint corner);

// Both tensors must be ones that the device can address.
void gpu_transpose(AssayCall *call, const Transpose *op);

// A launch on gather.cl or gather.comp, whose work-items each name the sources of four elements.
// Its own arguments go from GATHER_ARGS on, and then gpu_gather() records it.
AssayLaunch gpu_gather_launch(const char *source, const char *entry, const AssayTensor *dst,
                              const AssayTensor *src, int zero_point);

static inline void gpu_gather(AssayCall *call, const AssayLaunch *launch, const AssayTensor *dst) {
    assay_gpu_launch_rows(call, launch, dst->shape, GATHER_SPAN);
}

#endif
