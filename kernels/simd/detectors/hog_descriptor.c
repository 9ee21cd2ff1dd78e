#include "reference/hog_descriptor.h"

#include "kernels/simd/detectors/hog.h"
#include "kernels/simd/integer.h"

enum { QUAD = SEGMENT_BYTES / 4 };

typedef struct {
    Cells cells;
    float *tiles; // for each thread, a line of HOG_TILE blocks for each feature
} State;

// Transposes four features of a vector of blocks, so that each block's four are contiguous.
static inline void store_quads(float *blocks, ptrdiff_t features, const float *lines) {
    vu8 rows[QUAD];
    for (ptrdiff_t i = 0; i < QUAD; i++)
        rows[i] = (vu8)f32_load(lines + i * HOG_TILE);
    for (int i = 0; i < QUAD; i++) {
        const vu8 quads = segments_zip(4, segments_zip(4, rows[0], rows[2], i / 2),
                                       segments_zip(4, rows[1], rows[3], i / 2), i % 2);
        for (ptrdiff_t lane = 0; lane < F32_LANES; lane += QUAD)
            memcpy(blocks + (lane + i) * features, (const char *)&quads + 4 * lane, SEGMENT_BYTES);
    }
}

static void store_blocks(float *blocks, ptrdiff_t features, const float *lines, int count) {
    ptrdiff_t block = 0;
    for (; features >= QUAD && block + F32_LANES <= count; block += F32_LANES) {
        for (int next = 0; next < features; next += QUAD) {
            const ptrdiff_t first = assay_min(next, (int)features - QUAD);
            store_quads(blocks + block * features + first, features,
                        lines + first * HOG_TILE + block);
        }
    }
    for (; block < count; block++)
        for (ptrdiff_t i = 0; i < features; i++)
            blocks[block * features + i] = lines[i * HOG_TILE + block];
}

static void describe_rows(const AssayCall *call, AssayRange rows) {
    const HogDescriptor *op = call->args;
    const State *state = call->state;
    const int across = hog_blocks(&op->hog, op->shape).width;
    const ptrdiff_t features = hog_features(&op->hog);
    float *tile = state->tiles + rows.thread * features * HOG_TILE;
    for (int y = rows.first; y < rows.end; y++) {
        float *row = assay_row(&op->dst, y);
        for (int x = 0; x < across; x += HOG_TILE) {
            PER_ISA(hog_normalise)(&op->hog, state->cells.grids, x, y, tile, HOG_TILE);
            store_blocks(row + x * features, features, tile, assay_min(across - x, HOG_TILE));
        }
    }
}

static void prepare(AssayCall *call) {
    const HogDescriptor *op = call->args;
    State *state = call->state = assay_keep(call, sizeof *state);
    state->cells = PER_ISA(hog_cells_prepare)(call, &op->src, op->border);
    PER_ISA(hog_cells_add)(call, &state->cells, &op->hog, 1);
    state->tiles = assay_scratch(call, (size_t)call->threads * (size_t)hog_features(&op->hog) *
                                           HOG_TILE * sizeof(float));
}

static void run(const AssayCall *call) {
    const HogDescriptor *op = call->args;
    State *state = call->state;
    PER_ISA(hog_cells_fill)(call, &state->cells);
    assay_parallel(call, op->dst.shape.height, describe_rows);
}

ASSAY_KERNELS({"HOGDescriptor", BACKEND, "default", .prepare = prepare, .run = run,
               .tile = {2 * HOG_TILE, 2}})
