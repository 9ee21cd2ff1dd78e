#include "kernels/gpu/detectors/hog.h"

#include "kernels/gpu/image/filter.h"

// A histogram for each of these work-items fits in the least local memory that GLES guarantees.
enum { GROUP_CELLS = 8, CELL_SHARERS = 8 };

enum { GROUP_BLOCK_ROWS = 2 };

AssayPair gpu_hog_group(const AssayCall *call, int width, int height) {
    const int items = assay_gpu_group(call, width * height);
    return (AssayPair){assay_max(items / height, 1), assay_min(items, height)};
}

const AssayTensor *gpu_hog_cells(AssayCall *call, const Hog *hog, const AssayTensor *image,
                                 Border border) {
    const AssayPair count = hog_cells(hog, image->shape);
    const AssayTensor *cells =
        assay_gpu_scratch(call, ASSAY_F32, (AssayShape){count.width, hog->bins, count.height, 1});
    const AssayPair group = gpu_hog_group(call, GROUP_CELLS, CELL_SHARERS);
    const AssayLaunch launch = {.source = "hog",
                                .entry = "fill_cells",
                                .uses = "angles",
                                .defines = {{"MAX_BINS", HOG_MAX_BINS}},
                                .args = {assay_output("cells", cells), assay_input("src", image),
                                         assay_shape("shape", image->shape), gpu_border_arg(border),
                                         assay_pair("cell", hog->cell),
                                         assay_int("bins", hog->bins),
                                         assay_flag("is_signed", hog->angles == PHASE_SIGNED)},
                                .global = {count.width, count.height * group.height},
                                .local = {group.width, group.height}};
    assay_gpu_launch(call, &launch);
    return cells;
}

// Of each of a block's features, from its first. They are padded to whole quads with zeros.
static const AssayTensor *feature_places(AssayCall *call, const Hog *hog,
                                         const AssayTensor *cells) {
    int32_t places[HOG_MAX_FEATURES] = {0};
    for (int i = 0; i < hog_features(hog); i++) {
        const int cell = i / hog->bins;
        places[i] = (int32_t)assay_index(
            cells, (AssayPoint){cell % hog->block.width, i % hog->bins, cell / hog->block.width});
    }
    const AssayShape shape = {assay_round_up(hog_features(hog), HOG_QUAD), 1, 1, 1};
    return assay_gpu_keep(call, ASSAY_S32, shape, places);
}

void gpu_hog_normalise(AssayCall *call, const Hog *hog, const AssayTensor *dst,
                       FeatureLayout layout, const AssayTensor *cells) {
    const AssayPair blocks = hog_places((AssayPair){cells->shape.width, cells->shape.channels},
                                        hog->block, hog->block_step);
    const AssayPair group = gpu_hog_group(call, HOG_GROUP_WIDTH, GROUP_BLOCK_ROWS);
    const AssayLaunch launch = {
        .source = "hog_descriptor",
        .entry = "normalise",
        .defines = {{"L1", HOG_L1}, {"L2HYS", HOG_L2HYS}},
        .args = {assay_output("dst", dst), assay_input("cells", cells),
                 assay_input("places", feature_places(call, hog, cells)),
                 assay_pair("blocks", blocks), assay_pair("block_step", hog->block_step),
                 assay_int("block_pitch", layout.block_pitch),
                 assay_int("quad_pitch", layout.quad_pitch), assay_int("written", layout.count),
                 assay_int("features", hog_features(hog)), assay_int("norm", (int)hog->norm),
                 assay_float("addend", (float)hog_features(hog) / 10),
                 assay_float("clip", hog->clip)},
        .global = {blocks.width, blocks.height},
        .local = {group.width, group.height}};
    assay_gpu_launch(call, &launch);
}
