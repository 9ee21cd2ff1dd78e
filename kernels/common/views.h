// Views of a tensor's memory, on the host or on a device. They turn the operators that only move
// elements into copies and transpositions.
#ifndef ASSAY_KERNELS_COMMON_VIEWS_H
#define ASSAY_KERNELS_COMMON_VIEWS_H

#include "reference/col2im.h"
#include "reference/convert_fully_connected_weights.h"
#include "reference/depth_concatenate_layer.h"
#include "reference/split_layer.h"
#include "reference/transpose.h"

// A view of the box with this logical corner and logical shape.
static inline AssayTensor view_box(const AssayTensor *whole, AssayPoint corner, AssayShape shape) {
    const AssayPoint at = assay_stored_point(whole, corner);
    AssayTensor view = *whole;
    view.shape = assay_tensor_in(whole->layout, whole->type, shape).shape;
    view.data = assay_address(whole, at);
    view.offset += assay_index(whole, at);
    return view;
}

static inline AssayTensor view_channels(const AssayTensor *whole, int first, int count) {
    AssayShape shape = assay_logical_shape(whole);
    shape.channels = count;
    return view_box(whole, (AssayPoint){.z = first}, shape);
}

static inline AssayTensor view_strided(const AssayTensor *whole, AssayShape shape, ptrdiff_t stride,
                                       ptrdiff_t plane_stride, ptrdiff_t batch_stride) {
    AssayTensor view = *whole;
    view.shape = shape;
    view.stride = stride;
    view.plane_stride = plane_stride;
    view.batch_stride = batch_stride;
    return view;
}

// The part of the input that an output takes.
static inline AssayTensor split_part(const SplitLayer *op, int part) {
    const int first = split_start(op, part);
    return view_channels(&op->src, first, split_start(op, part + 1) - first);
}

// The channels of the output that an input and the zeros round it fill.
static inline AssayTensor joined_part(const DepthConcatenateLayer *op, int input) {
    return view_channels(&op->dst, op->origins[input].z, op->shapes[input].channels);
}

// Col2Im in NCHW, as a transposition. Each row of the image is one matrix, or the whole image is if
// its rows are contiguous.
static inline Transpose col2im_transposition(const Col2Im *op) {
    const AssayShape image = op->shape;
    const int pixels = op->dst.stride == image.width ? image.width * image.height : image.width;
    const int matrices = image.width * image.height / pixels;
    const AssayShape before = {image.channels, pixels, matrices, image.batches};
    const AssayShape after = {pixels, image.channels, matrices, image.batches};
    return (Transpose){
        before, op->type,
        view_strided(&op->src, before, op->src.stride, pixels * op->src.stride,
                     op->src.plane_stride),
        view_strided(&op->dst, after, op->dst.plane_stride, op->dst.stride, op->dst.batch_stride)};
}

// Each row of weights is a matrix of pixels and channels.
static inline Transpose weights_transposition(const ConvertFullyConnectedWeights *op) {
    const int pixels = op->shape.width * op->shape.height;
    const int fast = op->trained == ASSAY_NCHW ? pixels : op->shape.channels;
    const int slow = op->src.shape.width / fast;
    const AssayShape before = {fast, slow, op->out_channels, 1};
    const AssayShape after = {slow, fast, op->out_channels, 1};
    return (Transpose){before, op->type, view_strided(&op->src, before, fast, op->src.stride, 0),
                       view_strided(&op->dst, after, slow, op->dst.stride, 0)};
}

#endif
