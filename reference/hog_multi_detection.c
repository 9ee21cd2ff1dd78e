// Suppression is tracked both for the exact scores and for any within a kernel's error. A window is
// surely kept if it surely passes, and every neighbour that may beat it is surely dropped. It is
// surely dropped if a neighbour is surely kept. The rest are in doubt.
#include "reference/hog_multi_detection.h"

#include "core/base.h"

#include <stdlib.h>

typedef struct {
    HogWindow window;
    bool dropped, surely_dropped;
} Candidate;

typedef struct {
    Candidate *candidates; // row by row
    AssayPair grid, stride;
    int min_distance;
    Candidate **neighbours; // has room for those of any one window
} WindowGrid;

static int find_neighbours(const WindowGrid *all, const HogWindow *window) {
    const int across = all->min_distance / all->stride.width;
    const int down = all->min_distance / all->stride.height;
    int count = 0;
    for (int row = assay_max(window->row - down, 0);
         row <= assay_min(window->row + down, all->grid.height - 1); row++) {
        for (int column = assay_max(window->column - across, 0);
             column <= assay_min(window->column + across, all->grid.width - 1); column++) {
            const int dx = (column - window->column) * all->stride.width;
            const int dy = (row - window->row) * all->stride.height;
            if ((dx != 0 || dy != 0) && dx * dx + dy * dy < all->min_distance * all->min_distance)
                all->neighbours[count++] = &all->candidates[row * all->grid.width + column];
        }
    }
    return count;
}

static bool may_beat(const Candidate *neighbour, const HogWindow *window) {
    return !neighbour->surely_dropped &&
           neighbour->window.score + neighbour->window.error >= window->score - window->error;
}

static AssayCertainty decide(const WindowGrid *all, const Candidate *candidate, double threshold) {
    const HogWindow *window = &candidate->window;
    const int count = find_neighbours(all, window);
    const bool kept = window->score > threshold && !candidate->dropped;
    bool surely_kept = window->score - window->error > threshold;
    for (int i = 0; i < count; i++)
        surely_kept &= !may_beat(all->neighbours[i], window);
    for (int i = 0; i < count; i++) {
        all->neighbours[i]->dropped |= kept;
        all->neighbours[i]->surely_dropped |= surely_kept;
    }
    if (surely_kept)
        return ASSAY_SURELY_IN;
    return kept ? ASSAY_BARELY_IN : ASSAY_BARELY_OUT;
}

static void list_model(const HogDetector *op, int index, AssayList *list) {
    const HogModel *model = &op->models[index];
    const AssayPair grid = hog_windows(model, op->shape);
    const size_t count = (size_t)grid.width * (size_t)grid.height;
    const WindowGrid all = {allocate(count, sizeof(Candidate)), grid, hog_window_stride(model),
                            op->min_distance, allocate(count, sizeof(Candidate *))};
    HogWindow *windows = hog_score_windows(model, &op->src, op->border, list->wants_bounds);
    for (size_t i = 0; i < count; i++)
        all.candidates[i] = (Candidate){
            windows[i], .surely_dropped = windows[i].score + windows[i].error <= op->threshold};
    qsort(windows, count, sizeof *windows, hog_compare_windows);
    for (const HogWindow *window = windows; window < windows + count; window++) {
        const Candidate *candidate = &all.candidates[window->row * grid.width + window->column];
        if (candidate->surely_dropped)
            continue;
        const AssayCertainty certainty = decide(&all, candidate, op->threshold);
        if (list->wants_bounds || certainty != ASSAY_BARELY_OUT)
            hog_list_window(op, index, window, certainty, list);
    }
    free(windows);
    free(all.candidates);
    free(all.neighbours);
}

void hog_multi_detection_list(const void *args, int tensor, AssayList *list) {
    (void)tensor;
    const HogDetector *op = args;
    for (int i = 0; i < op->model_count; i++)
        list_model(op, i, list);
}
