#include "reference/equalize_histogram.h"

#include "kernels/simd/image/byte_map.h"
#include "kernels/simd/image/histogram.h"

static void spread_levels(uint8_t *levels, const LevelCounts *counts, size_t pixels) {
    int darkest = 0;
    while (counts->at[darkest] == 0)
        darkest++;
    const uint64_t brighter = pixels - counts->at[darkest];
    memset(levels, brighter > 0 ? 0 : darkest, HISTOGRAM_LEVELS);
    uint64_t passed = 0;
    for (int level = darkest + 1; level < HISTOGRAM_LEVELS && brighter > 0; level++) {
        passed += counts->at[level];
        levels[level] = (uint8_t)((UINT8_MAX * passed + brighter / 2) / brighter);
    }
}

static inline vu8 look_up(const void *table, vu8 pixels) {
    return u8_look_up(table, pixels);
}

static void look_up_span(const void *levels, void *dst, const void *src, int count) {
    const ByteTable table = byte_table_load(levels);
    map_bytes(dst, src, count, look_up, &table);
}

static void run(const AssayCall *call) {
    const EqualizeHistogram *op = call->args;
    const LevelCounts counts = PER_ISA(count_levels)(call, &op->src);
    uint8_t levels[HISTOGRAM_LEVELS];
    spread_levels(levels, &counts, assay_elements(op->shape));
    assay_map_with(call, &op->dst, &op->src, look_up_span, levels);
}

ASSAY_KERNELS({"EqualizeHistogram", BACKEND, "default", .prepare = PER_ISA(count_levels_prepare),
               .run = run, .tile = {U8_LANES}})
