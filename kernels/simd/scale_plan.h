// The tables of the CPU's Scale kernel.
#ifndef ASSAY_KERNELS_SIMD_SCALE_PLAN_H
#define ASSAY_KERNELS_SIMD_SCALE_PLAN_H

#include "kernels/scale_taps.h"
#include "kernels/simd/pick.h"

#include <math.h>

enum {
    LINE_MARGIN = 64, // bytes before a line, which hold its left border and keep it aligned
    LINE_BITS = 7,    // after the point, in the line of a BILINEAR U8 image
    WEIGHT_BITS = 14, // after the point, in its horizontal weights
};

// The tables across run on to a whole number of U8 vectors, repeating the last column.
typedef struct {
    Taps *rows, *columns;
    Picks picks;           // each column's first tap
    int32_t *weight_pairs; // BILINEAR U8: two 16-bit weights for each column
    float *factors;        // other BILINEAR: each column's fraction. AREA: its count of taps
    int most_taps;         // of any column
    void *border_row;      // an input row of BorderValue
    char *lines;           // one for each thread
    ptrdiff_t line_pitch;
} Plan;

// The bytes that a pixel takes in the line.
static inline int line_pixel_size(const Scale *op) {
    if (scale_method(op) == SCALE_NEAREST)
        return op->type == ASSAY_F32 ? 4 : 2;
    return scale_method(op) == SCALE_BILINEAR && op->type == ASSAY_U8 ? 2 : 4;
}

static inline void plan_columns(AssayCall *call, Plan *plan) {
    const Scale *op = call->args;
    const int count = assay_round_up(op->out_shape.width, U8_LANES);
    int32_t *places = assay_keep(call, (size_t)count * sizeof *places);
    plan->columns = assay_keep(call, (size_t)count * sizeof *plan->columns);
    plan->weight_pairs = assay_keep(call, (size_t)count * sizeof *plan->weight_pairs);
    plan->factors = assay_keep(call, (size_t)count * sizeof *plan->factors);
    plan->most_taps = 0;
    for (int x = 0; x < count; x++) {
        const Taps taps = scale_column_taps(op, assay_min(x, op->out_shape.width - 1));
        const int weight = (int)lrintf(taps.fraction * (1 << WEIGHT_BITS));
        places[x] = taps.first * line_pixel_size(op);
        plan->columns[x] = taps;
        plan->weight_pairs[x] = weight << 16 | ((1 << WEIGHT_BITS) - weight);
        plan->factors[x] = scale_method(op) == SCALE_AREA ? (float)taps.count : taps.fraction;
        plan->most_taps = assay_max(plan->most_taps, taps.count);
    }
    plan->picks = picks_prepare(call, places, count);
}

static inline void scale_prepare(AssayCall *call) {
    const Scale *op = call->args;
    Plan *plan = call->state = assay_keep(call, sizeof *plan);
    plan_columns(call, plan);
    plan->rows = assay_keep(call, (size_t)op->out_shape.height * sizeof *plan->rows);
    for (int y = 0; y < op->out_shape.height; y++)
        plan->rows[y] = scale_row_taps(op, y);
    plan->border_row = assay_keep(call, assay_row_bytes(&op->src));
    for (int x = 0; x < op->shape.width; x++)
        assay_store(op->type, plan->border_row, x, op->border.value);
    // A line is written in whole vectors. A narrow window is read as far as the widest.
    const ptrdiff_t pixels = assay_round_up(op->shape.width + 2, LINE_MARGIN);
    plan->line_pitch = LINE_MARGIN + pixels * line_pixel_size(op) + PICK_SLACK + LINE_MARGIN;
    plan->lines = assay_scratch(call, (size_t)(plan->line_pitch * call->threads));
}

#endif
