// Canny's hysteresis on the host, with a bit for each pixel.
#ifndef ASSAY_KERNELS_COMMON_HYSTERESIS_H
#define ASSAY_KERNELS_COMMON_HYSTERESIS_H

#include <assay/kernel.h>

enum { WORD_PIXELS = 64 };

// A word's first pixel is its lowest bit. Rows are separated by one word that must stay 0.
typedef struct {
    uint64_t edges;
    uint64_t faint; // weak pixels: local maxima that are not yet edges
} RidgeWord;

typedef struct {
    RidgeWord *words;
    int pitch;
    int *pending; // words whose edges have yet to spread
    bool *is_pending;
} Hysteresis;

static inline RidgeWord *hysteresis_row(const Hysteresis *map, int y) {
    return map->words + (ptrdiff_t)y * map->pitch + 1;
}

Hysteresis hysteresis_prepare(AssayCall *call, AssayShape shape);

// Grows the edges in the rows `from` through the rows `band`, which must contain them. Threads may
// work at the same time on bands that do not overlap.
void hysteresis_follow(const Hysteresis *map, AssayRange from, AssayRange band);

#endif
