// BatchNormalizationLayer and NormalizePlanarYUVLayer. Rows are joined across channels, so that
// packets are whole and aligned whatever the size of a plane. An element's channel follows from its
// place in the order of memory, where each channel has a `run` of elements in turn.
#include "kernels/common/channel_affine.h"

#include "kernels/common/joined_rows.h"
#include "kernels/gpu/layer.h"
#include "kernels/gpu/packets.h"

// A row of scales and a row of shifts. They wrap round for a packet's length.
static const AssayTensor *keep_constants(AssayCall *call, ChannelAffine layer, int channels) {
    const int length = assay_round_up(channels + packet_size(ASSAY_F16), QUAD);
    float *rows = assay_keep(call, 2 * (size_t)length * sizeof *rows);
    for (int i = 0; i < length; i++) {
        const Affine affine = layer.of_channel(call->args, i % channels);
        rows[i] = affine.scale;
        rows[length + i] = affine.shift;
    }
    return assay_gpu_keep(call, ASSAY_F32, (AssayShape){length, 2, 1, 1}, rows);
}

static void plan(AssayCall *call, ChannelAffine layer) {
    const AssayShape logical = assay_logical_shape(layer.src);
    AssayTensor views[] = {*layer.dst, *layer.src};
    join_rows(views, ASSAY_COUNT(views), 4);
    const int run = layer.src->layout == ASSAY_NHWC ? 1 : logical.width * logical.height;
    const AssayLaunch launch = {
        .source = "channel_affine",
        .entry = "map_channels",
        .uses = "ramp packets",
        .defines = {PACKET_DEFINES(layer.src->type)},
        .args = {packet_output("dst", layer.dst), packet_input("src", layer.src),
                 assay_input("constants", keep_constants(call, layer, logical.channels)),
                 assay_int("channels", logical.channels), assay_int("run", run),
                 RAMP_ARGS(layer.activation)}};
    gpu_launch_packed(call, &launch, views[0].shape, packet_size(layer.src->type));
}

static void plan_batch_normalization(AssayCall *call) {
    plan(call, batch_normalization_affine(call->args));
}

static void plan_planar_yuv(AssayCall *call) {
    plan(call, planar_yuv_affine(call->args));
}

ASSAY_KERNELS({"BatchNormalizationLayer", "GPU", "default", .prepare = plan_batch_normalization,
               .tile = {2 * QUAD, 2 * QUAD}},
              {"NormalizePlanarYUVLayer", "GPU", "default", .prepare = plan_planar_yuv,
               .tile = {2 * QUAD}})
