// Launches of work-groups in a line, and the limits that every launch plan must mind.
#ifndef ASSAY_KERNELS_GPU_GROUPS_H
#define ASSAY_KERNELS_GPU_GROUPS_H

#include <assay/gpu.h>

enum { QUAD = 4, LINE_GROUP = 256 };

// In one dimension of a launch.
enum { MAX_GROUPS = 65535 };

static inline int line_group_size(const AssayCall *call) {
    return assay_gpu_group(call, LINE_GROUP);
}

// Each group has local[0] work-items, or line_group_size() if that is 0. The line is folded if a
// dimension cannot hold it, which may add spare groups. A source finds its place with
// group_index().
static inline void gpu_launch_groups(AssayCall *call, const AssayLaunch *launch, int groups) {
    AssayLaunch folded = *launch;
    folded.local[0] = launch->local[0] > 0 ? launch->local[0] : line_group_size(call);
    folded.global[1] = assay_ceil_div(groups, MAX_GROUPS);
    folded.global[0] = assay_ceil_div(groups, folded.global[1]) * folded.local[0];
    assay_gpu_launch(call, &folded);
}

// Appends any number of arguments to a launch.
#define ADD_ARGS(launch, ...) gpu_add_args(launch, (const AssayArg[]){__VA_ARGS__, {ASSAY_ARG_END}})

static inline void gpu_add_args(AssayLaunch *launch, const AssayArg *args) {
    for (; args->kind != ASSAY_ARG_END; args++)
        assay_add_arg(launch, *args);
}

// What the dialect's macros of the same names tell a source.
static inline bool rows_start_on_words(const AssayCall *call) {
    return assay_gpu_info(call).is_gles;
}

static inline bool loads_wait_at_branches(const AssayCall *call) {
    return assay_gpu_info(call).is_gles;
}

// With NVIDIA's GLES and Vulkan drivers, times suggest that the groups on one unit have about so
// much local memory in all. That is a quarter of what they have in OpenCL and CUDA.
enum { SHADER_UNIT_BYTES = 60 << 10 };

// llvmpipe and lavapipe end a shader's loops after 65,535 rounds in all.
static inline bool has_short_loops(const AssayCall *call) {
    const AssayGpuInfo info = assay_gpu_info(call);
    return info.is_gles && info.is_software;
}

// Skips the case if a work-item's loops would come near that limit.
static inline bool gpu_allows_rounds(const AssayCall *call, double rounds) {
    const bool is_allowed = !has_short_loops(call) || rounds <= 50000;
    if (!is_allowed)
        assay_skip(call, "the loops are too long for a software shader");
    return is_allowed;
}

#endif
