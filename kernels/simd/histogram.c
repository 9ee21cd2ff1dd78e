// No instruction set here scatters increments faster than scalar code does. What slows that code is
// a run of equal pixels, each waiting for the one before, so neighbours count in separate tables.
#include "kernels/simd/histogram.h"

// The padding keeps a level's counters from lying 4 KiB apart, where their addresses would alias.
typedef uint32_t Table[HISTOGRAM_LEVELS + 16];

static void count_row(Table tables[COUNT_TILE], const uint8_t *pixels, int count) {
    for (; count >= COUNT_TILE; count -= COUNT_TILE, pixels += COUNT_TILE) {
        uint16_t pairs[COUNT_TILE / 2];
        memcpy(pairs, pixels, sizeof pairs);
        for (ptrdiff_t i = 0; i < COUNT_TILE / 2; i++) {
            tables[2 * i][pairs[i] & 0xFF]++;
            tables[2 * i + 1][pairs[i] >> 8]++;
        }
    }
    for (int i = 0; i < count; i++)
        tables[i][pixels[i]]++;
}

static void add_counts(LevelCounts *total, const uint32_t *counts) {
    for (int level = 0; level < HISTOGRAM_LEVELS; level++)
        total->at[level] += counts[level];
}

static void count_rows(const AssayCall *call, AssayRange rows) {
    const AssayTensor *image = call->args;
    Table tables[COUNT_TILE] = {{0}};
    for (int y = rows.first; y < rows.end; y++)
        count_row(tables, assay_row(image, y), image->shape.width);
    for (int i = 0; i < COUNT_TILE; i++)
        add_counts((LevelCounts *)call->state + rows.thread, tables[i]);
}

void PER_ISA(count_levels_prepare)(AssayCall *call) {
    call->state = assay_scratch(call, (size_t)call->threads * sizeof(LevelCounts));
}

LevelCounts PER_ISA(count_levels)(const AssayCall *call, const AssayTensor *image) {
    LevelCounts *shares = memset(call->state, 0, (size_t)call->threads * sizeof *shares);
    assay_parallel(&(AssayCall){image, call->threads, shares}, assay_rows(image->shape),
                   count_rows);
    for (int i = 1; i < call->threads; i++)
        add_counts(shares, shares[i].at);
    return shares[0];
}

static void run(const AssayCall *call) {
    const Histogram *op = call->args;
    const LevelCounts counts = PER_ISA(count_levels)(call, &op->src);
    uint32_t *bins = memset(op->dst.data, 0, assay_row_bytes(&op->dst));
    for (int i = 0; i < assay_min(op->range, HISTOGRAM_LEVELS - op->offset); i++)
        bins[i * op->bins / op->range] += counts.at[op->offset + i];
}

ASSAY_KERNELS({"Histogram", BACKEND, "default", .prepare = PER_ISA(count_levels_prepare),
               .run = run, .tile = {COUNT_TILE}})
