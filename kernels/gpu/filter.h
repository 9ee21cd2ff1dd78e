// The launch of a neighbourhood filter on a U8 image. Its source finds its place with row_item(),
// and reads with LOAD_LINE() in OpenCL or U8_IMAGE in GLES.
#ifndef ASSAY_KERNELS_GPU_FILTER_H
#define ASSAY_KERNELS_GPU_FILTER_H

#include "reference/border.h"

#include <assay/gpu.h>

enum {
    FILTER_SPAN = 4, // pixels of a work-item, which are one word
    FILTER_TILE_WIDTH = 32 * FILTER_SPAN,
    FILTER_TILE_HEIGHT = 8,
};

// Appends two arguments: `int border` and `int4 shape`.
static inline void gpu_filter_launch(AssayCall *call, const AssayLaunch *launch, AssayShape shape,
                                     Border border) {
    AssayLaunch plan = *launch;
    int count = 0;
    while (count < ASSAY_MAX_ARGS - 1 && plan.args[count].kind != ASSAY_ARG_END)
        count++;
    plan.args[count] = assay_arg_int(border.mode == BORDER_CONSTANT ? border.value : -1);
    assay_gpu_launch_rows(call, &plan, shape, FILTER_SPAN);
}

#endif
