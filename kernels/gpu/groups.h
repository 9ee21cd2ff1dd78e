// Launches of work-groups in a line, which is folded if a dimension cannot hold it.
#ifndef ASSAY_KERNELS_GPU_GROUPS_H
#define ASSAY_KERNELS_GPU_GROUPS_H

#include <assay/gpu.h>

enum { QUAD = 4, LINE_GROUP = 256 };

static inline int line_group_size(const AssayCall *call) {
    return assay_gpu_info(call).max_group >= LINE_GROUP ? LINE_GROUP : LINE_GROUP / 2;
}

static inline void gpu_launch_groups(AssayCall *call, const AssayLaunch *launch, int groups) {
    enum { MAX_GROUPS = 65535 };
    AssayLaunch folded = *launch;
    folded.local[0] = line_group_size(call);
    folded.global[1] = assay_ceil_div(groups, MAX_GROUPS);
    folded.global[0] = assay_ceil_div(groups, folded.global[1]) * folded.local[0];
    assay_gpu_launch(call, &folded);
}

// llvmpipe ends a shader's loops after 65,535 rounds in all. If that is near, this skips the case.
static inline bool gpu_allows_rounds(const AssayCall *call, double rounds) {
    const AssayGpuInfo info = assay_gpu_info(call);
    const bool is_allowed = !info.is_gles || !info.is_software || rounds <= 50000;
    if (!is_allowed)
        assay_skip(call, "the loops are too long for a software shader");
    return is_allowed;
}

#endif
