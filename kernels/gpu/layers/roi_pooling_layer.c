// A work-item pools a packet of channels in NHWC, and four neighbouring bins in NCHW.
#include "reference/roi_pooling_layer.h"

#include "kernels/gpu/layers/pool.h"

static void plan(AssayCall *call) {
    const RoiPoolingLayer *op = call->args;
    const bool is_planar = op->layout == ASSAY_NCHW;
    const AssayLaunch launch = {
        .source = "roi_pooling_layer",
        .entry = "pool_bins",
        .uses = BOX_SOURCES,
        .defines = {PACKET_DEFINES(op->type), {"PLANAR", is_planar}},
        .args = {packet_output("dst", &op->dst), packet_input("src", &op->src),
                 assay_input("regions", &op->regions), assay_shape("src_shape", op->shape),
                 assay_float("scale", op->spatial_scale)}};
    // A region that runs far past the image may have all of it in one bin.
    gpu_launch_boxes(call, &launch, op->dst.shape, op->type, is_planar,
                     (AssayPair){op->shape.width, op->shape.height});
}

ASSAY_KERNELS({"ROIPoolingLayer", "GPU", "default", .prepare = plan, .tile = {2 * QUAD}})
