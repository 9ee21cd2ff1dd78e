// Each row is copied into scratch between zeros, so that the inner loop meets no edge.
#include "reference/fir.h"

#include "kernels/simd/vector.h"

enum { UNROLL = 8, TILE = UNROLL * F32_LANES };

typedef struct {
    vf32 *taps;  // last first, each in every lane
    float *rows; // one for each thread
    size_t row_length;
} State;

static void prepare(AssayCall *call) {
    const Fir *op = call->args;
    State *state = call->state = assay_keep(call, sizeof *state);
    state->taps = assay_keep(call, (size_t)op->length * sizeof(vf32));
    for (int i = 0; i < op->length; i++)
        state->taps[i] = f32_splat(((const float *)op->taps.data)[op->length - 1 - i]);
    state->row_length = (size_t)op->length - 1 + (size_t)assay_round_up(op->shape.width, TILE);
    state->rows = assay_scratch(call, (size_t)call->threads * state->row_length * sizeof(float));
}

static void filter_tile(float *dst, int count, const float *window, const vf32 *taps, int length) {
    vf32 sums[UNROLL] = {0};
    for (int tap = 0; tap < length; tap++)
        for (ptrdiff_t i = 0; i < UNROLL; i++)
            sums[i] = f32_fma(taps[tap], f32_load(window + tap + i * F32_LANES), sums[i]);
    for (int i = 0; i < UNROLL; i++)
        if (i * F32_LANES < count)
            reals_store(ASSAY_F32, dst, i * F32_LANES, count - i * F32_LANES, sums[i]);
}

static void filter_rows(const AssayCall *call, AssayRange range) {
    const Fir *op = call->args;
    const State *state = call->state;
    const int width = op->shape.width;
    float *padded = state->rows + (size_t)range.thread * state->row_length;
    memset(padded, 0, state->row_length * sizeof *padded); // scratch may hold anything
    for (int row = range.first; row < range.end; row++) {
        memcpy(padded + op->length - 1, assay_row(&op->src, row), assay_row_bytes(&op->src));
        float *dst = assay_row(&op->dst, row);
        for (int x = 0; x < width; x += TILE)
            filter_tile(dst + x, width - x, padded + x, state->taps, op->length);
    }
}

static void run(const AssayCall *call) {
    const Fir *op = call->args;
    assay_parallel(call, assay_rows(op->shape), filter_rows);
}

ASSAY_KERNELS({
    .op = "Fir",
    .backend = BACKEND,
    .variant = "default",
    .prepare = prepare,
    .run = run,
    .tile = {TILE},
})
