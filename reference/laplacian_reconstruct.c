#include "reference/laplacian_reconstruct.h"

static int nearest(int place, int size, int coarse_size) {
    return (int)((2 * (int64_t)place + 1) * coarse_size / (2 * (int64_t)size));
}

static double sum_from(const LaplacianReconstruct *op, int level, AssayPoint at) {
    const AssayTensor *detail = &op->src.levels[level];
    const AssayShape coarse = assay_halved(detail->shape);
    const AssayPoint from = {nearest(at.x, detail->shape.width, coarse.width),
                             nearest(at.y, detail->shape.height, coarse.height), at.z, at.n};
    const double base =
        level == op->levels - 1 ? assay_get(&op->residue, at) : sum_from(op, level + 1, from);
    return assay_round_to(ASSAY_S16, base + assay_get(detail, at));
}

// Every step is whole, so there is no error to bound.
double laplacian_reconstruct_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    return sum_from(args, 0, at);
}
