// The windows that pass a HOG detector's threshold, and their greedy suppression on the host.
#ifndef ASSAY_KERNELS_COMMON_HOG_CANDIDATES_H
#define ASSAY_KERNELS_COMMON_HOG_CANDIDATES_H

#include "reference/hog_detector.h"

#include <assay/kernel.h>

// Windows are numbered row by row, through all models. A sort key has the score in its high half
// and the complement of the window's number in its low half, so the greatest key is the best
// window.
typedef struct {
    int firsts[HOG_MAX_MODELS + 1]; // each model's first window, and last the total
    AssayPair grids[HOG_MAX_MODELS];
    uint64_t *keys;
    int count;
    bool *dropped;
} Candidates;

static inline Candidates candidates_prepare(AssayCall *call) {
    const HogDetector *op = call->args;
    Candidates candidates = {{0}};
    for (int i = 0; i < op->model_count; i++) {
        const AssayPair grid = candidates.grids[i] = hog_windows(&op->models[i], op->shape);
        candidates.firsts[i + 1] = candidates.firsts[i] + grid.width * grid.height;
    }
    const size_t total = (size_t)candidates.firsts[op->model_count];
    candidates.keys = assay_scratch(call, total * sizeof(uint64_t));
    candidates.dropped = assay_scratch(call, total * sizeof(bool));
    return candidates;
}

static inline void candidates_add(Candidates *candidates, int model, int column, int row,
                                  float score) {
    const int window = candidates->firsts[model] + row * candidates->grids[model].width + column;
    uint32_t bits;
    memcpy(&bits, &score, sizeof bits);
    bits ^= bits >> 31 ? UINT32_MAX : 1U << 31;
    candidates->keys[candidates->count++] = (uint64_t)bits << 32 | ~(uint32_t)window;
}

static inline float score_of_key(uint64_t key) {
    const uint32_t bits = (uint32_t)(key >> 32) ^ (key >> 63 ? 1U << 31 : UINT32_MAX);
    float score;
    memcpy(&score, &bits, sizeof score);
    return score;
}

// Sifts `key` down from `place` in a min-heap.
static inline void sink_key(uint64_t *heap, ptrdiff_t count, ptrdiff_t place, uint64_t key) {
    for (ptrdiff_t child; (child = 2 * place + 1) < count; place = child) {
        if (child + 1 < count)
            child += heap[child + 1] < heap[child];
        if (key <= heap[child])
            break;
        heap[place] = heap[child];
    }
    heap[place] = key;
}

// A heapsort into descending order. Unlike qsort(), it allocates nothing.
static inline void sort_keys(uint64_t *keys, int count) {
    for (int i = count / 2 - 1; i >= 0; i--)
        sink_key(keys, count, i, keys[i]);
    for (int end = count - 1; end > 0; end--) {
        const uint64_t last = keys[end];
        keys[end] = keys[0];
        sink_key(keys, end, 0, last);
    }
}

static inline void drop_neighbours(bool *dropped, AssayPair grid, AssayPair stride, int distance,
                                   int column, int row) {
    int across = distance / stride.width;
    for (int down = 0; down * stride.height < distance; down++) {
        const int room = distance * distance - down * stride.height * down * stride.height;
        while (across * stride.width * across * stride.width >= room)
            across--;
        const int left = assay_max(column - across, 0);
        const size_t count = (size_t)(assay_min(column + across + 1, grid.width) - left);
        if (row - down >= 0)
            memset(dropped + (row - down) * grid.width + left, true, count);
        if (row + down < grid.height)
            memset(dropped + (row + down) * grid.width + left, true, count);
    }
}

// Suppresses and clears the candidates. Writes as many survivors as `rows` holds, and returns how
// many there are in all.
static inline int candidates_list(Candidates *candidates, const HogDetector *op,
                                  const AssayTensor *rows) {
    if (op->min_distance > 0)
        sort_keys(candidates->keys, candidates->count);
    memset(candidates->dropped, false, (size_t)candidates->firsts[op->model_count]);
    int kept = 0;
    for (int i = 0; i < candidates->count; i++) {
        const int window = (int)~(uint32_t)candidates->keys[i];
        if (candidates->dropped[window])
            continue;
        int model = 0;
        while (window >= candidates->firsts[model + 1])
            model++;
        const AssayPair grid = candidates->grids[model];
        const AssayPair stride = hog_window_stride(&op->models[model]);
        const int column = (window - candidates->firsts[model]) % grid.width;
        const int row = (window - candidates->firsts[model]) / grid.width;
        drop_neighbours(candidates->dropped + candidates->firsts[model], grid, stride,
                        op->min_distance, column, row);
        const float entry[HOG_COLUMNS] = {(float)(column * stride.width),
                                          (float)(row * stride.height), (float)model,
                                          score_of_key(candidates->keys[i])};
        if (kept < rows->shape.height)
            memcpy((float *)rows->data + kept * rows->stride, entry, sizeof entry);
        kept++;
    }
    candidates->count = 0;
    return kept;
}

#endif
