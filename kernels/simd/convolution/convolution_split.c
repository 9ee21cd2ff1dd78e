#include "kernels/simd/convolution/convolution_split.h"

#include <math.h>

// A narrower tile loads more for each multiply-add.
static const double NARROWER_COST = 0.07;

// Threads end about this far apart, which favours small items.
static const double IDLE_ITEMS = 0.25;

// Fetching a panel's weights overlaps most of the arithmetic on it.
static double busiest_cost(const Splitting *splitting, Split split, int threads) {
    const int panels = assay_ceil_div(splitting->outputs, split.width);
    const int vectors = split.width / F32_LANES;
    const double rows = assay_ceil_div(splitting->lines, split.blocks) * splitting->line_rows;
    const double items = ceil((double)splitting->repeats * split.blocks * panels / threads);
    const bool straddles = fmod(items, panels) != 0 && fmod(panels, items) != 0;
    const double products = hypot(rows, splitting->fetch_cost) * vectors;
    return (items + IDLE_ITEMS) * products * (1 + NARROWER_COST * (TILE_VECTORS - vectors)) +
           (ceil(items / panels) + straddles) * rows * splitting->row_cost;
}

Split PER_ISA(choose_split)(const Splitting *splitting, int threads) {
    const int widest = assay_round_up(equal_part(splitting->outputs, TILE_COLUMNS), F32_LANES);
    Split best = {splitting->least_blocks, widest};
    if (threads == 1)
        return best;
    const int most_blocks = assay_min(splitting->least_blocks + 4 * threads, splitting->lines);
    for (int width = widest; width >= assay_min(widest, 2 * F32_LANES); width -= F32_LANES)
        for (Split split = {splitting->least_blocks, width}; split.blocks <= most_blocks;
             split.blocks++)
            if (busiest_cost(splitting, split, threads) < busiest_cost(splitting, best, threads))
                best = split;
    return best;
}
