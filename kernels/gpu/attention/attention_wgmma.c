#include "kernels/gpu/attention/attention_wgmma.h"

#include <math.h>

// The bytes of keys and values that should stay in the cache.
enum { CACHED_BYTES = 24 << 20 };

// A thread has the registers for such a tile of queries or of keys only with a head that is no
// wider.
enum { LONG_TILE = 2 * HOPPER_SIDE };

enum { STAGES = 2, BARRIER_GROUPS = 3 };

static int heads_in_band(const Attention *op) {
    const double head_bytes = 2.0 * op->keys * op->head_size * assay_types[op->type].size;
    return op->heads / op->kv_heads * (int)fmin(fmax(CACHED_BYTES / head_bytes, 1), op->kv_heads);
}

bool fits_wgmma_launch(const Attention *op) {
    const double most_blocks =
        (double)assay_ceil_div(op->queries, HOPPER_SIDE) * op->heads * op->batches;
    return most_blocks * (2 * WARPGROUP + WARP) <= INT32_MAX;
}

void attention_wgmma(AssayCall *call) {
    const Attention *op = call->args;
    if (!fits_wgmma_launch(op)) {
        assay_skip(call, "it has more heads than one launch can take");
        return;
    }
    const int heads = op->heads * op->batches;
    const int width = assay_round_up(op->head_size, HOPPER_SIDE);
    const int keys = width <= LONG_TILE ? LONG_TILE : HOPPER_SIDE;
    const bool fills = heads * assay_ceil_div(op->queries, keys) >= assay_gpu_info(call).units;
    const int queries = fills && op->queries > HOPPER_SIDE ? keys : HOPPER_SIDE;
    const int shared_bytes = (queries + 2 * STAGES * keys) * width / HOPPER_SIDE * TILE_ROW_BYTES +
                             queries * STAGING_BYTES + BARRIER_GROUPS * BARRIER_BYTES;
    const AssayTensor *q = in_whole_packets(call, &op->q);
    const AssayTensor *k = in_whole_packets(call, &op->k);
    const AssayTensor *v = in_whole_packets(call, &op->v);
    const int group = queries / HOPPER_SIDE * WARPGROUP + WARP;
    const AssayLaunch launch = {
        .source = "attention_wgmma",
        .entry = "attention_wgmma",
        .uses = HOPPER_SOURCES,
        .defines = {{"BF16", op->type == ASSAY_BF16},
                    {"WIDTH", width},
                    {"QUERIES", queries},
                    {"KEYS", keys},
                    {"STAGES", STAGES},
                    {"HAS_MASK", op->has_mask},
                    {"SHARED_BYTES", shared_bytes},
                    {"STORES_PACKETS", has_whole_packets(&op->dst)}},
        .args = {assay_arg_tensor(&op->dst), assay_arg_tensor(op->has_mask ? &op->mask : &op->q),
                 assay_arg_tile_map(q, HOPPER_SIDE), assay_arg_tile_map(k, keys),
                 assay_arg_tile_map(v, keys), assay_arg_shape(op->dst.shape),
                 assay_arg_int(op->keys), assay_arg_int(op->heads / op->kv_heads),
                 assay_arg_int(keys_in_sight(op, 0)), assay_arg_int(heads_in_band(op)),
                 assay_arg_float(1 / sqrtf((float)op->head_size))},
        .global = {heads * assay_ceil_div(op->queries, queries) * group},
        .local = {group},
        .shared_bytes = shared_bytes};
    assay_gpu_launch(call, &launch);
}

ASSAY_KERNELS({"Attention", "CUDA", "wgmma", attention_wgmma, .supports = NARROW_REALS,
               .features = HOPPER_FEATURE, .error_model = ATTENTION_MODELS,
               .tile = {LONG_TILE, HOPPER_SIDE, HOPPER_SIDE}})
