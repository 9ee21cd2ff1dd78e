// The tables and the rows of the CPU's Scale kernel.
#ifndef ASSAY_KERNELS_SIMD_IMAGE_SCALE_PLAN_H
#define ASSAY_KERNELS_SIMD_IMAGE_SCALE_PLAN_H

#include "kernels/common/scale_taps.h"
#include "kernels/simd/pick.h"

#include <math.h>

enum {
    LINE_MARGIN = 64, // bytes before a line, which hold its left border and keep it aligned
    LINE_BITS = 7,    // fraction bits in the line of a BILINEAR U8 image
    WEIGHT_BITS = 14, // fraction bits in its horizontal weights
    MAX_SHORT_WINDOW = 4096,
};

// The tables of columns are padded to a whole number of U8 vectors, by repeating the last column.
typedef struct {
    Taps *rows, *columns;
    Picks picks;           // each column's first tap
    int32_t *weight_pairs; // BILINEAR's two weights, or AREA's count and count - 1
    float *factors;        // each column's fraction for BILINEAR, or count for AREA
    float *reciprocals;    // of those counts
    float row_share;       // 1 / the count of row taps; set in each row's copy of the plan
    int most_taps;         // the most that any column has
    void *border_row;      // an input row of BorderValue
    char *lines;           // one for each thread
    ptrdiff_t line_pitch;
} Plan;

// One output row's work.
typedef struct {
    const Scale *op;
    const Plan *plan;
    const char *plane; // of the input
    Taps taps;
    void *line;
    char *dst;
} Row;

static inline const void *input_row(const Row *row, int tap) {
    const Scale *op = row->op;
    const int y = row->taps.first + tap;
    const int nearest = assay_clamp(y, 0, op->shape.height - 1);
    if (y != nearest && op->border.mode == BORDER_CONSTANT)
        return row->plan->border_row;
    return row->plane + nearest * op->src.stride * assay_types[op->type].size;
}

// Puts a pixel of `size` bytes at each end of the line: `constant`, or a copy of its neighbour.
SPECIALISED void add_border(const Row *row, const void *constant, size_t size) {
    const bool is_constant = row->op->border.mode == BORDER_CONSTANT;
    char *start = row->line;
    char *end = start + (size_t)row->op->shape.width * size;
    memcpy(start - size, is_constant ? constant : start, size);
    memcpy(end, is_constant ? constant : end - size, size);
}

// Whether the line holds a U8 image in 16 bits. AREA's sums must fit there, and be small enough
// for a reciprocal to divide them exactly.
static inline bool has_short_line(const Scale *op) {
    const int rows = assay_ceil_div(op->shape.height, op->out_shape.height) + 2;
    return op->type == ASSAY_U8 &&
           (scale_method(op) != SCALE_AREA ||
            (rows <= INT16_MAX / UINT8_MAX && scale_largest_window(op) <= MAX_SHORT_WINDOW));
}

// The bytes that a pixel takes in the line.
static inline int line_pixel_size(const Scale *op) {
    if (scale_method(op) == SCALE_NEAREST)
        return op->type == ASSAY_F32 ? 4 : 2;
    return has_short_line(op) ? 2 : 4;
}

static inline void plan_columns(AssayCall *call, Plan *plan) {
    const Scale *op = call->args;
    const int count = assay_round_up(op->out_shape.width, U8_LANES);
    int32_t *places = assay_keep(call, (size_t)count * sizeof *places);
    plan->columns = assay_keep(call, (size_t)count * sizeof *plan->columns);
    plan->weight_pairs = assay_keep(call, (size_t)count * sizeof *plan->weight_pairs);
    plan->factors = assay_keep(call, (size_t)count * sizeof *plan->factors);
    plan->reciprocals = assay_keep(call, (size_t)count * sizeof *plan->reciprocals);
    plan->most_taps = 0;
    for (int x = 0; x < count; x++) {
        const Taps taps = scale_column_taps(op, assay_min(x, op->out_shape.width - 1));
        const int weight = (int)lrintf(taps.fraction * (1 << WEIGHT_BITS));
        places[x] = taps.first * line_pixel_size(op);
        plan->columns[x] = taps;
        plan->weight_pairs[x] = scale_method(op) == SCALE_AREA
                                    ? (taps.count - 1) % (1 << 15) << 16 | taps.count % (1 << 15)
                                    : weight << 16 | ((1 << WEIGHT_BITS) - weight);
        plan->factors[x] = scale_method(op) == SCALE_AREA ? (float)taps.count : taps.fraction;
        plan->reciprocals[x] = 1 / (float)taps.count;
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
    // A line is written in whole vectors, and every window is read as far as the widest one
    // reaches.
    const ptrdiff_t pixels = assay_round_up(op->shape.width + 2, LINE_MARGIN);
    plan->line_pitch = LINE_MARGIN + pixels * line_pixel_size(op) + PICK_SLACK + LINE_MARGIN;
    plan->lines = assay_scratch(call, (size_t)(plan->line_pitch * call->threads));
}

#endif
