// The sum over a block is separable: products of the gradients are summed down the columns, and
// then along the row. Strengths are kept for three rows, and the scale factor is applied last.
#include "kernels/common/list.h"
#include "kernels/common/thinning.h"
#include "kernels/simd/image/sobel_rows.h"
#include "kernels/simd/masks.h"

enum { XX, YY, XY, PRODUCTS };
enum { KEPT_ROWS = 3 };

// The F32 rows have a vector of margin at each end.
typedef struct {
    _Alignas(64) SobelRows gradients;
    float *columns[PRODUCTS];
    float *strengths[KEPT_ROWS];
} ThreadState;

typedef struct {
    Thinning *thinning; // NULL if none is needed
    void *outside;      // a row of the gradients of a constant border
    ThreadState locals[];
} State;

SPECIALISED void sum_columns(AssayType type, int block, const GradientRow *rows, int width,
                             const ThreadState *local) {
    float *xx = local->columns[XX];
    float *yy = local->columns[YY];
    float *xy = local->columns[XY];
    for (ptrdiff_t x = 0; x < width; x += F32_LANES) {
        vf32 sums[PRODUCTS] = {{0}};
        for (int j = 0; j < block; j++) {
            const vf32 dx = gradients_load(type, rows[j].dx, x);
            const vf32 dy = gradients_load(type, rows[j].dy, x);
            sums[XX] = f32_fma(dx, dx, sums[XX]);
            sums[YY] = f32_fma(dy, dy, sums[YY]);
            sums[XY] = f32_fma(dx, dy, sums[XY]);
        }
        f32_store(xx + x, sums[XX]);
        f32_store(yy + x, sums[YY]);
        f32_store(xy + x, sums[XY]);
    }
}

static void add_border(const HarrisCorners *op, float *columns) {
    const bool is_constant = op->border.mode == BORDER_CONSTANT;
    const float constant = (float)(op->block_size * op->border.value * op->border.value);
    float *end = columns + op->shape.width;
    f32_store(columns - F32_LANES, f32_splat(is_constant ? constant : columns[0]));
    f32_store(end, f32_splat(is_constant ? constant : end[-1]));
}

SPECIALISED vf32 sum_along(int block, const float *middle) {
    vf32 sum = f32_load(middle);
    for (int i = 1; i <= block / 2; i++)
        sum += f32_load(middle - i) + f32_load(middle + i);
    return sum;
}

SPECIALISED void score_blocks(int block, const HarrisCorners *op, const State *state,
                              ThreadState *local, int y, float *strengths) {
    GradientRow rows[HARRIS_MAX_BLOCK];
    for (int j = 0; j < block; j++) {
        const int wanted = y + j - block / 2;
        const int nearest = assay_clamp(wanted, 0, op->shape.height - 1);
        rows[j] = nearest != wanted && op->border.mode == BORDER_CONSTANT
                      ? (GradientRow){state->outside, state->outside}
                      : PER_ISA(sobel_rows_get)(&local->gradients, nearest);
    }
    const int width = op->shape.width;
    if (sobel_type(op->gradient_size) == ASSAY_S16)
        sum_columns(ASSAY_S16, block, rows, width, local);
    else
        sum_columns(ASSAY_S32, block, rows, width, local);
    for (int i = 0; i < PRODUCTS; i++)
        add_border(op, local->columns[i]);

    const float factor = (float)harris_factor(op);
    const float sensitivity = op->sensitivity;
    const float *xx = local->columns[XX];
    const float *yy = local->columns[YY];
    const float *xy = local->columns[XY];
    for (ptrdiff_t x = 0; x < width; x += F32_LANES) {
        const vf32 a = sum_along(block, xx + x);
        const vf32 b = sum_along(block, yy + x);
        const vf32 c = sum_along(block, xy + x);
        const vf32 determinant = f32_fma(-c, c, a * b);
        f32_store(strengths + x, f32_fma(-sensitivity * (a + b), a + b, determinant) * factor);
    }
}

// Outside the image strengths are 0, which is below any candidate's.
static void score_row(const HarrisCorners *op, const State *state, ThreadState *local, int y,
                      float *strengths) {
    const AssayShape shape = op->shape;
    if (y < 0 || y >= shape.height) {
        memset(strengths - 1, 0, (size_t)(shape.width + 2) * sizeof *strengths);
        return;
    }
    if (op->block_size == 3)
        score_blocks(3, op, state, local, y, strengths);
    else if (op->block_size == 5)
        score_blocks(5, op, state, local, y, strengths);
    else
        score_blocks(7, op, state, local, y, strengths);
    strengths[-1] = strengths[shape.width] = 0;
}

static inline vf32 greatest_of_four(const float *middle, const float *other) {
    return f32_max(f32_max(f32_load(middle - 1), f32_load(middle)),
                   f32_max(f32_load(middle + 1), f32_load(other)));
}

static void list_row(const HarrisCorners *op, int y, float *const strengths[KEPT_ROWS],
                     ListWriter *writer) {
    const int rim = harris_rim(op);
    const int end = op->shape.width - rim;
    const vf32 threshold = f32_splat(op->threshold);
    for (int x = rim; x < end; x += F32_LANES) {
        const float *level = strengths[1] + x;
        const vf32 strength = f32_load(level);
        const vu8 passing = (vu8)(strength > threshold);
        if (!mask_any(passing))
            continue;
        const vu8 kept = passing &
                         (vu8)(strength >= greatest_of_four(strengths[0] + x, level - 1)) &
                         (vu8)(strength > greatest_of_four(strengths[2] + x, level + 1));
        for (uint64_t bits = mask_bits(sizeof(float), kept) & low_bits(end - x); bits;) {
            const int i = take_lowest_bit(&bits);
            list_add(writer, &(Corner){(float)(x + i), (float)y, level[i]}, sizeof(Corner));
        }
    }
}

// The range counts rows from the first that can hold a corner.
static void find_candidates(const AssayCall *call, AssayRange rows) {
    const HarrisCorners *op = call->args;
    State *state = call->state;
    ThreadState *local = &state->locals[rows.thread];
    float **strengths = local->strengths;
    const int first = harris_rim(op) + rows.first;
    ListWriter writer = state->thinning
                            ? list_writer(&state->thinning->corners, &state->thinning->count)
                            : list_writer(&op->corners, &op->count);
    PER_ISA(sobel_rows_start)(&local->gradients, assay_max(first - 1 - op->block_size / 2, 0));
    for (int y = first - 2; y < first + rows.end - rows.first; y++) {
        float *oldest = strengths[0];
        strengths[0] = strengths[1];
        strengths[1] = strengths[2];
        strengths[2] = oldest;
        score_row(op, state, local, y + 1, oldest);
        if (y >= first)
            list_row(op, y, strengths, &writer);
    }
    list_flush(&writer);
}

static float *new_row(AssayCall *call, int width) {
    return (float *)assay_scratch(call, (size_t)(width + 3 * F32_LANES) * sizeof(float)) +
           F32_LANES;
}

static void prepare(AssayCall *call) {
    const HarrisCorners *op = call->args;
    assert(op->block_size == 3 || op->block_size == 5 || op->block_size == 7);
    State *state = call->state =
        assay_keep(call, sizeof *state + (size_t)call->threads * sizeof(ThreadState));
    state->thinning = thinning_is_needed(op) ? thinning_prepare(call) : NULL;
    const int width = assay_round_up(op->shape.width, F32_LANES);
    state->outside = assay_keep(call, (size_t)width * sizeof(int32_t));
    for (int x = 0; x < width; x++)
        assay_store(sobel_type(op->gradient_size), state->outside, x, op->border.value);
    for (ThreadState *local = state->locals; local < state->locals + call->threads; local++) {
        local->gradients = (SobelRows){&op->src, op->border, op->gradient_size, op->block_size};
        PER_ISA(sobel_rows_prepare)(call, &local->gradients);
        for (int i = 0; i < PRODUCTS; i++)
            local->columns[i] = new_row(call, width);
        for (int i = 0; i < KEPT_ROWS; i++)
            local->strengths[i] = new_row(call, width);
    }
}

static void run(const AssayCall *call) {
    const HarrisCorners *op = call->args;
    const Thinning *thinning = ((const State *)call->state)->thinning;
    list_clear(thinning ? &thinning->count : &op->count);
    assay_parallel(call, op->shape.height - 2 * harris_rim(op), find_candidates);
    if (!thinning)
        return;
    const int count = thinning_run(thinning, op);
    list_clear(&op->count);
    list_append(&op->corners, &op->count, thinning->corners.data, count);
}

ASSAY_KERNELS({"HarrisCorners", BACKEND, "default", .prepare = prepare, .run = run,
               .tile = {U8_LANES, 1}, .block = {FILTER_STRIP}})
