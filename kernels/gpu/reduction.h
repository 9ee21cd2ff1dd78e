// The first launch of a reduction over a whole tensor. Rows are cut into pieces, which the
// work-items of a bounded number of groups take in turn. Each group leaves a partial result, for a
// later launch to combine. Sources read the pieces with the help of "pieces".
#ifndef ASSAY_KERNELS_GPU_REDUCTION_H
#define ASSAY_KERNELS_GPU_REDUCTION_H

#include <assay/gpu.h>

enum { PIECE_BYTES = 16, REDUCTION_GROUP = 256 };

// More work-items keep memory busier, but leave more to combine. So they pass the usual number only
// if each then has many pieces.
enum { USUAL_REDUCTION_ITEMS = 1 << 16, MAX_REDUCTION_ITEMS = 1 << 18, MANY_PIECES = 16 };

typedef struct {
    AssayShape shape; // one long row, if the tensor is dense
    int group;        // work-items in each
    int groups;
} Reduction;

static inline int gpu_reduction_group(const AssayCall *call) {
    return assay_gpu_info(call).max_group >= REDUCTION_GROUP ? REDUCTION_GROUP
                                                             : REDUCTION_GROUP / 2;
}

static inline Reduction gpu_reduction(const AssayCall *call, const AssayTensor *src) {
    const AssayShape shape =
        assay_is_dense(src) ? (AssayShape){(int)assay_elements(src->shape), 1, 1, 1} : src->shape;
    const int pieces =
        assay_ceil_div(shape.width, PIECE_BYTES / assay_types[src->type].size) * assay_rows(shape);
    const int group = gpu_reduction_group(call);
    const int items = assay_clamp(pieces / MANY_PIECES, USUAL_REDUCTION_ITEMS, MAX_REDUCTION_ITEMS);
    return (Reduction){shape, group, assay_ceil_div(assay_min(pieces, items), group)};
}

#endif
