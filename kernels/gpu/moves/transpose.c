// A group turns a square tile through local memory, so that both its reads and its writes run along
// rows. Each work-item moves whole words, whatever the type.
#include "kernels/gpu/moves/rearrange.h"

// The least that GLES 3.1 guarantees.
enum { GROUP = 128 };

// Tiles of words are smaller, to fit in the 16 KiB of local memory that every device has.
enum { TILE = 64, TILE_OF_WORDS = 32 };

void gpu_transpose(AssayCall *call, const Transpose *op) {
    const int size = assay_types[op->type].size;
    const int group = assay_gpu_group(call, GROUP);
    const int side = assay_min(size == 4 ? TILE_OF_WORDS : TILE, group * 4 / size);
    const int words = side * size / 4;
    const int across = assay_ceil_div(op->shape.width, side);
    const int down = assay_ceil_div(op->shape.height, side);
    // Groups are numbered through all tiles, since any one dimension may exceed the grid's.
    const int groups = across * down * assay_planes(op->shape);
    const int grid_height = assay_ceil_div(groups, MAX_GROUPS);
    const AssayTensor dst = as_integers(&op->dst);
    const AssayTensor src = as_integers(&op->src);
    const AssayLaunch launch = {
        .source = "transpose",
        .entry = "transpose_tiles",
        .defines = {{"SIZE", size}, {"TILE", side}},
        .args = {assay_viewed(ASSAY_WORDS, assay_output("dst", &dst)),
                 assay_viewed(ASSAY_WORDS, assay_input("src", &src)),
                 assay_shape("shape", op->shape)},
        .global = {assay_ceil_div(groups, grid_height) * words, grid_height * (group / words)},
        .local = {words, group / words}};
    assay_gpu_launch(call, &launch);
}

static void plan(AssayCall *call) {
    gpu_transpose(call, call->args);
}

ASSAY_KERNELS({"Transpose", "GPU", "default", .prepare = plan,
               .tile = {TILE_OF_WORDS, TILE_OF_WORDS}, .block = {TILE, TILE}})
