// For each row of window positions, the input rows under the window are first copied into padded
// lines. Each output row is then the same list of contiguous pieces of those lines, shifted by the
// stride.
#include "reference/im2col.h"

#include "kernels/simd/moves/rearrange.h"

// Sizes count bytes. A line holds one channel for NCHW, and all of them for NHWC.
typedef struct {
    int lines;
    ptrdiff_t column, line; // the sizes of one column and of one line
    ptrdiff_t piece;
    int pieces;
    ptrdiff_t *starts;        // each piece's offset, for the first window
    uint8_t *scratch;         //
    ptrdiff_t thread_scratch; // has a spare segment for over-reads of short pieces
} Plan;

static void prepare(AssayCall *call) {
    const Im2Col *op = call->args;
    const Window *window = &op->window;
    const bool planar = op->layout == ASSAY_NCHW;
    const int taps_in_piece = window->dilation.width == 1 ? window->kernel.width : 1;
    const int pieces_in_line = window->kernel.width / taps_in_piece;
    Plan *plan = call->state = assay_keep(call, sizeof *plan);
    plan->lines = window->kernel.height * (planar ? op->shape.channels : 1);
    plan->column = (ptrdiff_t)assay_types[op->type].size * (planar ? 1 : op->shape.channels);
    plan->line = (window->pad.left + op->shape.width + window->pad.right) * plan->column;
    plan->piece = taps_in_piece * plan->column;
    plan->pieces = plan->lines * pieces_in_line;
    plan->starts = assay_keep(call, (size_t)plan->pieces * sizeof *plan->starts);
    for (int i = 0; i < plan->pieces; i++)
        plan->starts[i] = i / pieces_in_line * plan->line +
                          i % pieces_in_line * plan->column * window->dilation.width;
    plan->thread_scratch = plan->lines * plan->line + SEGMENT_BYTES;
    plan->scratch = assay_scratch(call, (size_t)(plan->thread_scratch * call->threads));
}

static void copy_line(const Im2Col *op, const Plan *plan, uint8_t *to, AssayPoint at) {
    const uint8_t *from = assay_address(&op->src, assay_stored_point(&op->src, at));
    const ptrdiff_t pitch = assay_logical_steps(&op->src).x * assay_types[op->type].size;
    if (pitch == plan->column)
        copy_bytes(to, from, (size_t)(op->shape.width * pitch));
    else
        for (int x = 0; x < op->shape.width; x++)
            copy_bytes(to + x * plan->column, from + x * pitch, (size_t)plan->column);
}

// The padding at the sides was filled beforehand, and is never overwritten with pixels.
static void load_lines(const Im2Col *op, const Plan *plan, uint8_t *lines, int place, int batch) {
    const int height = op->window.kernel.height;
    for (int channel = 0; channel < plan->lines / height; channel++) {
        for (int tap = 0; tap < height; tap++, lines += plan->line) {
            const int y = window_row(&op->window, place, tap);
            if (y < 0 || y >= op->shape.height)
                memset(lines, op->src.zero_point, (size_t)plan->line);
            else
                copy_line(op, plan, lines + op->window.pad.left * plan->column,
                          (AssayPoint){0, y, channel, batch});
        }
    }
}

// Short pieces are copied as whole segments, for as long as later pieces overwrite the excess.
static void write_row(Plan plan, uint8_t *to, const uint8_t *lines) {
    int i = 0;
    if (plan.piece <= SEGMENT_BYTES) {
        const int spilling = plan.pieces + 1 - assay_ceil_div(SEGMENT_BYTES, (int)plan.piece);
#pragma GCC unroll 4
        for (; i < spilling; i++)
            memcpy(to + i * plan.piece, lines + plan.starts[i], SEGMENT_BYTES);
    }
    for (; i < plan.pieces; i++)
        copy_bytes(to + i * plan.piece, lines + plan.starts[i], (size_t)plan.piece);
}

static void write_rows_of_places(const AssayCall *call, AssayRange rows) {
    const Im2Col *op = call->args;
    const Plan *plan = call->state;
    uint8_t *lines = plan->scratch + rows.thread * plan->thread_scratch;
    memset(lines, op->src.zero_point, (size_t)plan->thread_scratch);
    for (int row = rows.first; row < rows.end; row++) {
        const int y = row % op->places.height;
        const int batch = row / op->places.height;
        load_lines(op, plan, lines, y, batch);
        for (int x = 0; x < op->places.width; x++) {
            uint8_t *to = assay_address(&op->dst, (AssayPoint){0, y * op->places.width + x, batch});
            write_row(*plan, to, lines + x * plan->column * op->window.stride.width);
            if (op->has_bias)
                reals_store(op->type, to, op->dst.shape.width - 1, 1, f32_splat(1));
        }
    }
}

static void run(const AssayCall *call) {
    const Im2Col *op = call->args;
    assay_parallel(call, op->places.height * op->shape.batches, write_rows_of_places);
}

ASSAY_KERNELS({"Im2Col", BACKEND, "default", prepare, run, .tile = {SEGMENT_BYTES}})
