// Lets a kernel for one layout serve the other too, by way of transposed copies in scratch memory.
#ifndef ASSAY_KERNELS_SIMD_MOVES_LAYOUTS_H
#define ASSAY_KERNELS_SIMD_MOVES_LAYOUTS_H

#include "kernels/common/views.h"
#include "kernels/simd/moves/rearrange.h"

// The image itself if it has that layout; or else room for a copy that has.
static inline AssayTensor in_layout(AssayCall *call, const AssayTensor *image, AssayLayout layout) {
    if (image->layout == layout)
        return *image;
    AssayTensor copy = assay_tensor_in(layout, image->type, assay_logical_shape(image));
    copy.zero_point = image->zero_point;
    copy.data = assay_scratch(call, assay_bytes(&copy));
    return copy;
}

// Whether the pixels of an image follow one another at one step, from row to row too.
static inline bool has_even_pixels(const AssayTensor *image) {
    const AssaySteps steps = assay_logical_steps(image);
    return steps.y == steps.x * assay_logical_shape(image).width;
}

// An image as matrices of its channels and `pixels` pixels.
static inline AssayTensor as_matrices(const AssayTensor *image, int pixels) {
    const AssayShape shape = assay_logical_shape(image);
    const AssaySteps steps = assay_logical_steps(image);
    const int matrices = shape.width * shape.height / pixels;
    if (image->layout == ASSAY_NHWC)
        return view_strided(image, (AssayShape){shape.channels, pixels, matrices, shape.batches},
                            steps.x, steps.y, steps.n);
    return view_strided(image, (AssayShape){pixels, shape.channels, matrices, shape.batches},
                        steps.z, steps.y, steps.n);
}

// Between an image and what in_layout() gave for it, either way.
static inline void carry_over(const AssayCall *call, const AssayTensor *dst,
                              const AssayTensor *src) {
    if (dst->layout == src->layout)
        return;
    const AssayShape shape = assay_logical_shape(src);
    const int rows = has_even_pixels(src) && has_even_pixels(dst) ? shape.height : 1;
    const AssayTensor from = as_matrices(src, rows * shape.width);
    const Transpose turn = {from.shape, src->type, from, as_matrices(dst, rows * shape.width)};
    PER_ISA(transpose)(call, &turn);
}

#endif
