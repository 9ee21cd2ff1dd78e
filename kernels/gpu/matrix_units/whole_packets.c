#include "kernels/gpu/matrix_units/whole_packets.h"

#include "kernels/gpu/moves/rearrange.h"

#include <assay/layout.h>

bool has_whole_packets(const AssayTensor *tensor) {
    return tensor->shape.width % PACKET_HALVES == 0 &&
           rows_start_at_multiples(tensor, PACKET_HALVES);
}

// `shape` and `steps` are those of the source, in the order of the copy.
static const AssayTensor *copy(AssayCall *call, const AssayTensor *src, AssayShape shape,
                               AssayPoint steps, int runs) {
    const int run = shape.width / runs;
    shape.width = runs * assay_round_up(run, PACKET_HALVES);
    const AssayTensor *dst = assay_gpu_scratch(call, src->type, shape);
    const AssayTensor dst_bits = as_integers(dst);
    const AssayTensor src_bits = as_integers(src);
    AssayLaunch launch = {.source = "whole_packets",
                          .entry = "fill_packets",
                          .args = {assay_viewed(ASSAY_PACKETS, assay_output("dst", &dst_bits)),
                                   assay_input("src", &src_bits), assay_point("steps", steps),
                                   assay_int("run", run)},
                          .local = {1}};
    // Where a row's elements lie apart, neighbouring work-items should take neighbouring rows.
    const int most_across = steps.x == 1 ? WARP : 2;
    while (launch.local[0] < assay_min(shape.width / PACKET_HALVES, most_across))
        launch.local[0] *= 2;
    assay_gpu_launch_rows(call, &launch, shape, PACKET_HALVES);
    return dst;
}

const AssayTensor *in_whole_packets(AssayCall *call, const AssayTensor *tensor) {
    const AssayPoint steps = {1, (int)tensor->stride, (int)tensor->plane_stride,
                              (int)tensor->batch_stride};
    return has_whole_packets(tensor) ? tensor : copy(call, tensor, tensor->shape, steps, 1);
}

const AssayTensor *channels_in_whole_packets(AssayCall *call, const AssayTensor *image,
                                             int groups) {
    const AssayShape size = assay_logical_shape(image);
    if (image->layout == ASSAY_NHWC && has_whole_packets(image) &&
        size.channels / groups % PACKET_HALVES == 0)
        return image;
    const AssaySteps steps = assay_logical_steps(image);
    return copy(call, image, (AssayShape){size.channels, size.width, size.height, size.batches},
                (AssayPoint){(int)steps.z, (int)steps.x, (int)steps.y, (int)steps.n}, groups);
}
