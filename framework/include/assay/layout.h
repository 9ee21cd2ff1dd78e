// Tensors whose channels may come first in memory.
//
// A tensor's `shape` and its points always follow memory, fastest first. So an NHWC tensor of
// W x H x C x N has the shape {C, W, H, N}, and its `stride` leads from one pixel to the next.
// "Logical" shapes and points are W, H, C, N in either layout.
#ifndef ASSAY_LAYOUT_H
#define ASSAY_LAYOUT_H

#include <assay/tensor.h>

static inline AssayTensor assay_tensor_in(AssayLayout layout, AssayType type, AssayShape logical) {
    const AssayShape turned = {logical.channels, logical.width, logical.height, logical.batches};
    AssayTensor tensor = assay_tensor(type, layout == ASSAY_NHWC ? turned : logical);
    tensor.layout = layout;
    return tensor;
}

static inline AssayShape assay_logical_shape(const AssayTensor *tensor) {
    const AssayShape shape = tensor->shape;
    const AssayShape turned = {shape.height, shape.channels, shape.width, shape.batches};
    return tensor->layout == ASSAY_NHWC ? turned : shape;
}

static inline AssayPoint assay_logical_point(const AssayTensor *tensor, AssayPoint stored) {
    const AssayPoint turned = {stored.y, stored.z, stored.x, stored.n};
    return tensor->layout == ASSAY_NHWC ? turned : stored;
}

static inline AssayPoint assay_stored_point(const AssayTensor *tensor, AssayPoint logical) {
    const AssayPoint turned = {logical.z, logical.x, logical.y, logical.n};
    return tensor->layout == ASSAY_NHWC ? turned : logical;
}

static inline double assay_get_logical(const AssayTensor *tensor, AssayPoint logical) {
    return assay_get(tensor, assay_stored_point(tensor, logical));
}

// The elements from one column, row, channel and batch to the next.
typedef struct {
    ptrdiff_t x, y, z, n;
} AssaySteps;

static inline AssaySteps assay_logical_steps(const AssayTensor *tensor) {
    const AssaySteps plain = {1, tensor->stride, tensor->plane_stride, tensor->batch_stride};
    const AssaySteps turned = {tensor->stride, tensor->plane_stride, 1, tensor->batch_stride};
    return tensor->layout == ASSAY_NHWC ? turned : plain;
}

#endif
