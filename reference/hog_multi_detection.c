// Suppression is followed twice over: with the exact scores, and for any that a kernel may have. A
// window is surely kept if it surely passes, and every rival that may beat it is surely dropped. A
// window is surely dropped if a rival is surely kept. The rest are in doubt.
#include "reference/hog_multi_detection.h"

#include <stdlib.h>

typedef struct {
    HogWindow window;
    bool dropped, surely_dropped;
} Candidate;

typedef struct {
    Candidate *candidates; // row by row
    AssayPair grid, stride;
    int min_distance;
    Candidate **rivals; // room for one window's
} Field;

static int find_rivals(const Field *field, const HogWindow *window) {
    const int across = field->min_distance / field->stride.width;
    const int down = field->min_distance / field->stride.height;
    int count = 0;
    for (int row = assay_max(window->row - down, 0);
         row <= assay_min(window->row + down, field->grid.height - 1); row++) {
        for (int column = assay_max(window->column - across, 0);
             column <= assay_min(window->column + across, field->grid.width - 1); column++) {
            const int dx = (column - window->column) * field->stride.width;
            const int dy = (row - window->row) * field->stride.height;
            if ((dx != 0 || dy != 0) &&
                dx * dx + dy * dy < field->min_distance * field->min_distance)
                field->rivals[count++] = &field->candidates[row * field->grid.width + column];
        }
    }
    return count;
}

static bool may_beat(const Candidate *rival, const HogWindow *window) {
    return !rival->surely_dropped &&
           rival->window.score + rival->window.error >= window->score - window->error;
}

static AssayCertainty decide(const Field *field, const Candidate *candidate, double threshold) {
    const HogWindow *window = &candidate->window;
    const int count = find_rivals(field, window);
    const bool kept = window->score > threshold && !candidate->dropped;
    bool surely_kept = window->score - window->error > threshold;
    for (int i = 0; i < count; i++)
        surely_kept &= !may_beat(field->rivals[i], window);
    for (int i = 0; i < count; i++) {
        field->rivals[i]->dropped |= kept;
        field->rivals[i]->surely_dropped |= surely_kept;
    }
    if (surely_kept)
        return ASSAY_SURELY_IN;
    return kept ? ASSAY_BARELY_IN : ASSAY_BARELY_OUT;
}

static void list_model(const HogDetector *op, int index, AssayList *list) {
    const HogModel *model = &op->models[index];
    const AssayPair grid = hog_windows(model, op->shape);
    const size_t count = (size_t)grid.width * (size_t)grid.height;
    const Field field = {hog_allocate(count, sizeof(Candidate)), grid, hog_window_stride(model),
                         op->min_distance, hog_allocate(count, sizeof(Candidate *))};
    HogWindow *windows = hog_score_windows(model, &op->src, op->border, list->wants_bounds);
    for (size_t i = 0; i < count; i++)
        field.candidates[i] = (Candidate){
            windows[i], .surely_dropped = windows[i].score + windows[i].error <= op->threshold};
    qsort(windows, count, sizeof *windows, hog_compare_windows);
    for (const HogWindow *window = windows; window < windows + count; window++) {
        const Candidate *candidate = &field.candidates[window->row * grid.width + window->column];
        if (candidate->surely_dropped)
            continue;
        const AssayCertainty certainty = decide(&field, candidate, op->threshold);
        if (list->wants_bounds || certainty != ASSAY_BARELY_OUT)
            hog_list_window(op, index, window, certainty, list);
    }
    free(windows);
    free(field.candidates);
    free(field.rivals);
}

void hog_multi_detection_list(const void *args, int tensor, AssayList *list) {
    (void)tensor;
    const HogDetector *op = args;
    for (int i = 0; i < op->model_count; i++)
        list_model(op, i, list);
}
