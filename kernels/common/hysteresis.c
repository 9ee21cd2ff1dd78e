// A flood fill that handles 64 pixels at a time. A word is pushed again only after it has gained an
// edge, so the fill terminates.
#include "kernels/common/hysteresis.h"

#include <assert.h>

typedef struct {
    RidgeWord *words;
    bool *is_pending;
    int *top; // the top of the stack of pending words
} Flood;

static inline uint64_t widen(uint64_t bits) {
    return bits | bits << 1 | bits >> 1;
}

// Promotes the weak pixels among `pixels` to edges, along with the weak pixels that adjoin them in
// the same word.
static inline void reach(Flood *flood, int index, uint64_t pixels) {
    RidgeWord word = flood->words[index];
    if ((pixels &= word.faint) == 0)
        return;
    for (; pixels != 0; pixels = widen(pixels) & word.faint) {
        word.faint ^= pixels;
        word.edges |= pixels;
    }
    flood->words[index] = word;
    if (!flood->is_pending[index]) {
        flood->is_pending[index] = true;
        *flood->top++ = index;
    }
}

static inline void spread_to_row(Flood *flood, int index, uint64_t edges) {
    reach(flood, index - 1, edges << (WORD_PIXELS - 1));
    reach(flood, index, widen(edges));
    reach(flood, index + 1, edges >> (WORD_PIXELS - 1));
}

void hysteresis_follow(const Hysteresis *map, AssayRange from, AssayRange band) {
    assert(band.first <= from.first && from.end <= band.end);
    const int pitch = map->pitch;
    const int first = band.first * pitch;
    const int end = band.end * pitch;
    int *const bottom = map->pending + first;
    Flood flood = {map->words, map->is_pending, bottom};
    for (int seed = from.first * pitch; seed < from.end * pitch; seed++) {
        if (flood.words[seed].edges != 0)
            *flood.top++ = seed;
        while (flood.top > bottom) {
            const int index = *--flood.top;
            const uint64_t edges = flood.words[index].edges;
            flood.is_pending[index] = false;
            spread_to_row(&flood, index, edges);
            if (index - pitch >= first)
                spread_to_row(&flood, index - pitch, edges);
            if (index + pitch < end)
                spread_to_row(&flood, index + pitch, edges);
        }
    }
}

Hysteresis hysteresis_prepare(AssayCall *call, AssayShape shape) {
    const int pitch = assay_ceil_div(shape.width, WORD_PIXELS) + 1;
    const size_t count = (size_t)pitch * (size_t)shape.height + 1;
    return (Hysteresis){
        memset(assay_keep(call, count * sizeof(RidgeWord)), 0, count * sizeof(RidgeWord)), pitch,
        assay_scratch(call, count * sizeof(int)), memset(assay_keep(call, count), false, count)};
}
