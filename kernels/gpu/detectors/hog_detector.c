// Features are kept in quads, with a line of blocks for each quad. So neighbouring windows read
// neighbouring quads, and all read the same weights.
#include "kernels/gpu/detectors/hog.h"
#include "kernels/gpu/list.h"

enum { WINDOW_SHARERS = 4 };

static int block_quads(const Hog *hog) {
    return assay_ceil_div(hog_features(hog), HOG_QUAD);
}

static int quad_pitch(const Hog *hog, AssayShape image) {
    return hog_blocks(hog, image).width * HOG_QUAD;
}

static const AssayTensor *describe(AssayCall *call, const Hog *hog, const AssayTensor *cells) {
    const HogDetector *op = call->args;
    const FeatureLayout layout = {HOG_QUAD, quad_pitch(hog, op->shape),
                                  block_quads(hog) * HOG_QUAD};
    const AssayShape shape = {layout.quad_pitch * block_quads(hog),
                              hog_blocks(hog, op->shape).height, 1, 1};
    const AssayTensor *features = assay_gpu_scratch(call, ASSAY_F32, shape);
    gpu_hog_normalise(call, hog, features, layout, cells);
    return features;
}

// A row for each row of the window, with each block's weights padded to whole quads.
static const AssayTensor *pack_weights(AssayCall *call, const HogModel *model) {
    const ptrdiff_t features = hog_features(&model->hog);
    const int padded = block_quads(&model->hog) * HOG_QUAD;
    const AssayShape shape = {padded * model->window.width, model->window.height, 1, 1};
    const size_t bytes = assay_elements(shape) * sizeof(float);
    float *packed = memset(assay_keep(call, bytes), 0, bytes);
    for (ptrdiff_t i = 0; i < hog_weight_count(model); i++)
        packed[i / features * padded + i % features] = ((const float *)model->weights.data)[i];
    return assay_gpu_keep(call, ASSAY_F32, shape, packed);
}

static void score(AssayCall *call, const AssayTensor *list, const AssayTensor *count, int index,
                  const AssayTensor *features) {
    const HogDetector *op = call->args;
    const HogModel *model = &op->models[index];
    const AssayPair grid = hog_windows(model, op->shape);
    const float bias = ((const float *)model->weights.data)[hog_weight_count(model)];
    const AssayPair group = gpu_hog_group(call, HOG_GROUP_WIDTH, WINDOW_SHARERS);
    const AssayLaunch launch = {
        .source = "hog_detector",
        .entry = "score_windows",
        .args = {LIST_ARGS(list, count), assay_input("features", features),
                 assay_input("weights", pack_weights(call, model)),
                 assay_pair("window", model->window), assay_pair("window_step", model->window_step),
                 assay_pair("pixel_step", hog_window_stride(model)),
                 assay_int("windows_across", grid.width),
                 assay_int("block_quads", block_quads(&model->hog)),
                 assay_int("quad_pitch", quad_pitch(&model->hog, op->shape)),
                 assay_int("model", index), assay_float("bias", bias),
                 assay_float("threshold", op->threshold)},
        .global = {grid.width, grid.height * group.height},
        .local = {group.width, group.height}};
    assay_gpu_launch(call, &launch);
}

void gpu_hog_detect(AssayCall *call, const AssayTensor *list, const AssayTensor *count) {
    const HogDetector *op = call->args;
    gpu_list_clear(call, count);
    const AssayTensor *cells[HOG_MAX_MODELS] = {0};
    const AssayTensor *features[HOG_MAX_MODELS] = {0};
    for (int i = 0; i < op->model_count; i++) {
        const Hog *hog = &op->models[i].hog;
        for (int earlier = 0; earlier < i; earlier++) {
            if (!hog_same_cells(hog, &op->models[earlier].hog))
                continue;
            cells[i] = cells[earlier];
            if (hog_same_pair(hog->block, op->models[earlier].hog.block))
                features[i] = features[earlier];
        }
        if (!cells[i])
            cells[i] = gpu_hog_cells(call, hog, &op->src, op->border);
        if (!features[i])
            features[i] = describe(call, hog, cells[i]);
        score(call, list, count, i, features[i]);
    }
}

static void plan(AssayCall *call) {
    const HogDetector *op = call->args;
    gpu_hog_detect(call, &op->windows, &op->count);
}

ASSAY_KERNELS({"HOGDetector", "GPU", "default", .prepare = plan, .tile = {HOG_GROUP_WIDTH, 2}})
