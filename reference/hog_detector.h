// HOGDetector: the windows of a U8 image of one plane that a linear model scores above Threshold.
//
// A window holds WindowBlocks blocks (see hog.h), and the next lies WindowStep blocks further on.
// The default of 7x15 blocks covers 64x128 pixels. `weights` is one row of F32: a weight for each
// feature of each of the window's blocks, row by row, and last the bias. The score is the sum of
// the features times their weights, plus the bias.
//
// `windows` is a list (see assay/list.h) with room for Capacity entries, and `count` counts them.
// An entry is four F32: the x and y of the window's top left pixel, its model (here 0) and its
// score.
//
// The Compute Library's detector starts from the descriptor, and where blocks overlap it leaves out
// the last row and column of windows. Here every window that fits is scored.
#ifndef ASSAY_REFERENCE_HOG_DETECTOR_H
#define ASSAY_REFERENCE_HOG_DETECTOR_H

#include "reference/hog.h"

enum { HOG_MAX_MODELS = 3, HOG_MAX_WEIGHTS = 65536 };

enum { HOG_X, HOG_Y, HOG_MODEL, HOG_SCORE, HOG_COLUMNS };

typedef struct {
    Hog hog;
    AssayPair window, window_step; // in blocks
    AssayTensor weights;
} HogModel;

// Serves HOGMultiDetection too. HOGDetector has one model and a `min_distance` of 0.
typedef struct {
    AssayShape shape;
    int model_count;
    HogModel models[HOG_MAX_MODELS];
    float threshold;
    int min_distance, capacity;
    Border border;
    AssayTensor src, windows, count;
} HogDetector;

static inline AssayPair hog_windows(const HogModel *model, AssayShape image) {
    return hog_places(hog_blocks(&model->hog, image), model->window, model->window_step);
}

// The distance between neighbouring windows, in pixels.
static inline AssayPair hog_window_stride(const HogModel *model) {
    return hog_times(hog_times(model->window_step, model->hog.block_step), model->hog.cell);
}

// The number of weights, without the bias.
static inline int hog_weight_count(const HogModel *model) {
    return model->window.width * model->window.height * hog_features(&model->hog);
}

typedef struct {
    int column, row;
    double score, error;
} HogWindow;

// Scores all of the model's windows, row by row. The caller frees the result.
HogWindow *hog_score_windows(const HogModel *model, const AssayTensor *image, Border border,
                             bool with_errors);

// For qsort(): higher scores first, and equal ones row by row.
int hog_compare_windows(const void *a, const void *b);

void hog_list_window(const HogDetector *op, int model, const HogWindow *window,
                     AssayCertainty certainty, AssayList *list);

void hog_detector_list(const void *args, int tensor, AssayList *list);

#endif
