#include "reference/hog_detector.h"

#include "core/base.h"

#include <math.h>
#include <stdlib.h>

// The features' errors may all add up. The roundings in the sum tend to cancel, since the weights
// differ in sign.
static void score_window(const HogModel *model, HogFeatures blocks, int across, HogWindow *window) {
    const int features = hog_features(&model->hog);
    const int count = model->window.width * features;
    const float *weights = model->weights.data;
    const double bias = weights[hog_weight_count(model)];
    double score = bias;
    double magnitude = fabs(bias);
    double inherited = 0;
    for (int j = 0; j < model->window.height; j++, weights += count) {
        const ptrdiff_t row = window->row * model->window_step.height + j;
        const ptrdiff_t first =
            (row * across + window->column * model->window_step.width) * features;
        for (int i = 0; i < count; i++) {
            const double term = weights[i] * blocks.values[first + i];
            score += term;
            if (blocks.errors) {
                magnitude += fabs(term);
                inherited += fabs(weights[i] * blocks.errors[first + i]);
            }
        }
    }
    window->score = score;
    if (blocks.errors)
        window->error = inherited + assay_sum_bound(ASSAY_DATA_INDEPENDENT,
                                                    hog_weight_count(model) + 1, magnitude);
}

HogWindow *hog_score_windows(const HogModel *model, const AssayTensor *image, Border border,
                             bool with_errors) {
    const AssayPair blocks = hog_blocks(&model->hog, image->shape);
    const HogFeatures features =
        hog_describe(&model->hog, image, border, (AssayPoint){0}, blocks, with_errors);
    const AssayPair grid = hog_windows(model, image->shape);
    HogWindow *windows = allocate((size_t)grid.width * (size_t)grid.height, sizeof *windows);
    for (int i = 0; i < grid.width * grid.height; i++) {
        windows[i] = (HogWindow){i % grid.width, i / grid.width};
        score_window(model, features, blocks.width, &windows[i]);
    }
    hog_free(features);
    return windows;
}

int hog_compare_windows(const void *a, const void *b) {
    const HogWindow *first = a;
    const HogWindow *second = b;
    if (first->score != second->score)
        return first->score > second->score ? -1 : 1;
    return first->row != second->row ? first->row - second->row : first->column - second->column;
}

void hog_list_window(const HogDetector *op, int model, const HogWindow *window,
                     AssayCertainty certainty, AssayList *list) {
    const AssayPair stride = hog_window_stride(&op->models[model]);
    const AssayEntry entry = {
        {window->column * stride.width, window->row * stride.height, model, window->score},
        {[HOG_SCORE] = window->error},
        certainty};
    list->add(list, &entry);
}

void hog_detector_list(const void *args, int tensor, AssayList *list) {
    (void)tensor;
    const HogDetector *op = args;
    const AssayPair grid = hog_windows(op->models, op->shape);
    HogWindow *windows = hog_score_windows(op->models, &op->src, op->border, list->wants_bounds);
    for (int i = 0; i < grid.width * grid.height; i++) {
        const double margin = windows[i].score - op->threshold;
        const AssayCertainty doubt = margin > 0 ? ASSAY_BARELY_IN : ASSAY_BARELY_OUT;
        if (margin > -windows[i].error)
            hog_list_window(op, 0, &windows[i], margin > windows[i].error ? ASSAY_SURELY_IN : doubt,
                            list);
    }
    free(windows);
}
