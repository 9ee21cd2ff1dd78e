// A group keeps the online softmax of a few rows, and meets the keys a tile at a time. A row is one
// query of one head, and the heads that share their keys are neighbouring rows. If there are too
// few groups, as in decoding, the keys are cut into slices, which a second launch merges.
#include "reference/attention.h"

#include "kernels/gpu/attention/attention_wgmma.h"
#include "kernels/gpu/groups.h"

#include <math.h>

enum { LEAST_WIDTH = 64, MOST_ROWS = 16, LEAST_SLICE = 128 };

// Enough work-items for a large GPU to hide its memory's latency.
enum { BUSY_ITEMS = 1 << 16 };

// A limit where has_short_loops() is true.
enum { MAX_SOFTWARE_SLICE = 1024 };

// A work-item sums a quad of columns for a quad of rows. `width` is a power of two that holds a
// head.
typedef struct {
    int width, rows;
} Tile;

static int tile_items(Tile tile) {
    return tile.width / QUAD * (tile.rows / QUAD);
}

static bool tile_fits(const AssayCall *call, Tile tile) {
    const AssayGpuInfo info = assay_gpu_info(call);
    const int floats = tile.rows * (tile.width + tile_items(tile) + 1) + tile_items(tile);
    return tile_items(tile) <= info.max_group && floats * (int)sizeof(float) <= info.local_memory;
}

static Tile choose_tile(const AssayCall *call, int head_rows) {
    const Attention *op = call->args;
    Tile tile = {LEAST_WIDTH, head_rows > MOST_ROWS / 2 ? MOST_ROWS : QUAD};
    while (tile.width < op->head_size)
        tile.width *= 2;
    while (tile.rows > QUAD && !tile_fits(call, tile))
        tile.rows /= 2;
    return tile;
}

static int choose_slice(AssayCall *call, Tile tile, int64_t tiles) {
    const Attention *op = call->args;
    const int wanted = assay_tuned(call, "Slices", (int)(BUSY_ITEMS / (tiles * tile_items(tile))));
    const int slices = assay_max(assay_min(wanted, op->keys / LEAST_SLICE), 1);
    const int slice = assay_round_up(assay_ceil_div(op->keys, slices), tile_items(tile));
    return has_short_loops(call) ? assay_min(slice, MAX_SOFTWARE_SLICE) : slice;
}

// `partial` has a plane for each slice, with a row for each of dst. A row holds its sums, and then
// its greatest score and its total.
static AssayLaunch output_launch(const Attention *op, const char *entry, const AssayTensor *partial,
                                 int slices) {
    return (AssayLaunch){.source = "attention",
                         .entry = entry,
                         .args = {assay_output("dst", &op->dst),
                                  assay_viewed(ASSAY_PACKETS, assay_output("partial", partial)),
                                  assay_shape("size", op->dst.shape), assay_int("slices", slices)}};
}

static void plan_tiles(AssayCall *call) {
    const Attention *op = call->args;
    const int head_rows = op->queries * (op->heads / op->kv_heads);
    const Tile tile = choose_tile(call, head_rows);
    const int tiles = assay_ceil_div(head_rows, tile.rows) * op->kv_heads * op->batches;
    const int slice = choose_slice(call, tile, tiles);
    const int slices = assay_ceil_div(op->keys, slice);
    const AssayShape sliced = {assay_round_up(op->head_size, QUAD) + QUAD,
                               assay_rows(op->dst.shape), slices, 1};
    const AssayTensor *partial =
        assay_gpu_scratch(call, ASSAY_F32, slices > 1 ? sliced : (AssayShape){QUAD, 1, 1, 1});
    AssayLaunch launch = output_launch(op, "attend", partial, slices);
    launch.defines[0] = (AssayDefine){"WIDTH", tile.width};
    launch.defines[1] = (AssayDefine){"ROWS", tile.rows};
    ADD_ARGS(&launch,
             assay_viewed(ASSAY_WORDS, assay_input("mask", op->has_mask ? &op->mask : &op->q)),
             assay_input("keys", &op->k), assay_input("values", &op->v),
             assay_viewed(ASSAY_WORDS, assay_input("queries", &op->q)),
             assay_shape("key_size", op->k.shape), assay_int("slice_keys", slice),
             assay_int("first_sight", keys_in_sight(op, 0)), assay_flag("has_mask", op->has_mask),
             assay_float("scale", 1 / sqrtf((float)op->head_size)));
    launch.local[0] = tile_items(tile);
    launch.global[2] = slices;
    gpu_launch_groups(call, &launch, tiles);
    if (slices == 1)
        return;
    const AssayLaunch merge = output_launch(op, "merge_slices", partial, slices);
    assay_gpu_launch_rows(call, &merge, op->dst.shape, QUAD);
}

static void plan(AssayCall *call) {
    const Attention *op = call->args;
    if (op->queries < MOST_ROWS || !suits_hopper(call, op->type) || !fits_wgmma_launch(op)) {
        plan_tiles(call);
        return;
    }
    assay_note(call, "chose wgmma");
    assay_set_error_model(call, ATTENTION_MODELS);
    attention_wgmma(call);
}

ASSAY_KERNELS({"Attention", "GPU", "default", plan,
               .tile = {LEAST_WIDTH / QUAD, MOST_ROWS / 2, QUAD},
               .block = {2 * LEAST_SLICE, MOST_ROWS, LEAST_WIDTH},
               .tune = "Slices=1,2,4,8,16,32,64"})
