// The first launch of a reduction over a whole tensor. Rows are cut into pieces, which the
// work-items of a bounded number of groups take in turn. Each group leaves a partial result, for a
// later launch to combine. pieces.gpu reads the pieces.
#ifndef ASSAY_KERNELS_GPU_REDUCTION_H
#define ASSAY_KERNELS_GPU_REDUCTION_H

#include "kernels/gpu/packets.h"

enum { PIECE_BYTES = PACKET_BYTES };

// More work-items keep memory busier, but leave more to combine. So they pass the usual number only
// if each then has many pieces.
enum { USUAL_REDUCTION_ITEMS = 1 << 16, MAX_REDUCTION_ITEMS = 1 << 18, MANY_PIECES = 16 };

typedef struct {
    AssayShape shape; // one long row, if the tensor is dense
    int group;        // work-items in each
    int groups;
} Reduction;

static inline Reduction gpu_reduction_in_groups(const AssayTensor *src, int group) {
    const AssayShape shape =
        assay_is_dense(src) ? (AssayShape){(int)assay_elements(src->shape), 1, 1, 1} : src->shape;
    const int pieces =
        assay_ceil_div(shape.width, PIECE_BYTES / assay_types[src->type].size) * assay_rows(shape);
    const int items = assay_clamp(pieces / MANY_PIECES, USUAL_REDUCTION_ITEMS, MAX_REDUCTION_ITEMS);
    return (Reduction){shape, group, assay_ceil_div(assay_min(pieces, items), group)};
}

static inline Reduction gpu_reduction(const AssayCall *call, const AssayTensor *src) {
    return gpu_reduction_in_groups(src, line_group_size(call));
}

// Records a launch of all the groups, for a source that reads pieces of `src`. It takes the first
// define.
static inline void gpu_launch_pieces(AssayCall *call, AssayLaunch launch, const AssayTensor *src,
                                     Reduction reduction) {
    launch.defines[0] = (AssayDefine){"SIZE", assay_types[src->type].size};
    assay_add_arg(&launch, packet_input("src", src));
    assay_add_arg(&launch, assay_shape("shape", reduction.shape));
    launch.global[0] = reduction.groups * reduction.group;
    launch.local[0] = reduction.group;
    assay_gpu_launch(call, &launch);
}

static inline void gpu_launch_reduction(AssayCall *call, AssayLaunch launch,
                                        const AssayTensor *src) {
    gpu_launch_pieces(call, launch, src, gpu_reduction(call, src));
}

#endif
