// Lets a kernel for NHWC serve NCHW too, by way of transposed copies in scratch memory.
#ifndef ASSAY_KERNELS_SIMD_CHANNELS_LAST_H
#define ASSAY_KERNELS_SIMD_CHANNELS_LAST_H

#include "kernels/simd/rearrange.h"
#include "kernels/views.h"

// The tensor itself if its channels are last; or else room for a copy in which they are.
static inline AssayTensor channels_last(AssayCall *call, const AssayTensor *tensor) {
    if (tensor->layout == ASSAY_NHWC)
        return *tensor;
    AssayTensor copy = assay_tensor_in(ASSAY_NHWC, tensor->type, tensor->shape);
    copy.zero_point = tensor->zero_point;
    copy.data = assay_scratch(call, assay_bytes(&copy));
    return copy;
}

// From the copy to its tensor. That is Col2Im, with a row of the matrix for each pixel.
static inline Transpose to_planes(const AssayTensor *planar, const AssayTensor *copy) {
    const AssayShape image = planar->shape;
    const AssayShape matrix = {image.channels, image.width * image.height, image.batches, 1};
    return col2im_transposition(
        &(Col2Im){.shape = image,
                  .type = planar->type,
                  .src = view_strided(copy, matrix, copy->stride, copy->batch_stride, 0),
                  .dst = *planar});
}

static inline void channels_last_fetch(const AssayCall *call, const AssayTensor *copy,
                                       const AssayTensor *tensor) {
    if (tensor->layout == ASSAY_NHWC)
        return;
    const Transpose back = to_planes(tensor, copy);
    PER_ISA(transpose)(call, &(Transpose){back.dst.shape, back.type, back.dst, back.src});
}

static inline void channels_last_return(const AssayCall *call, const AssayTensor *tensor,
                                        const AssayTensor *copy) {
    if (tensor->layout == ASSAY_NHWC)
        return;
    const Transpose back = to_planes(tensor, copy);
    PER_ISA(transpose)(call, &back);
}

#endif
