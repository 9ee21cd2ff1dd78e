// All levels are summed in one pass. Each thread keeps one enlarged row of each level's sum, and
// recomputes it when the next larger level needs another row. So no intermediate image leaves the
// cache.
#include "reference/laplacian_reconstruct.h"

#include "kernels/common/enlargement.h"
#include "kernels/simd/image/pyramid.h"

typedef struct {
    int16_t *lines[ASSAY_MAX_LEVELS]; // thread 0's line for each level; level 0 has none
    ptrdiff_t pitches[ASSAY_MAX_LEVELS];
} Plan;

typedef struct {
    const LaplacianReconstruct *op;
    const Plan *plan;
    int thread;
    int held[ASSAY_MAX_LEVELS]; // the row of this plane that each line holds, or -1
} Pass;

typedef struct {
    const int16_t *detail, *base;
    void *dst;
} Stretch;

SPECIALISED vs16 sum_at(const Stretch *stretch, ptrdiff_t x, int count) {
    return s16_add_saturated((vs16)bytes_load(stretch->detail + x, 2 * count),
                             (vs16)bytes_load(stretch->base + x, 2 * count));
}

SPECIALISED void store_doubled(void *context, ptrdiff_t x, int count) {
    const Stretch *stretch = context;
    const vs16 sum = sum_at(stretch, x, count);
    s16_store_zipped((int16_t *)stretch->dst + 2 * x, 2 * count, sum, sum);
}

SPECIALISED void store_pixels(void *context, ptrdiff_t x, int count) {
    const Stretch *stretch = context;
    const vs16 first = sum_at(stretch, x, count);
    const vs16 second =
        count > S16_LANES ? sum_at(stretch, x + S16_LANES, count - S16_LANES) : first;
    bytes_store((uint8_t *)stretch->dst + x, count, restore_order(2, u8_from_s16(first, second)));
}

static int16_t *line_of(const Pass *pass, int level) {
    return pass->plan->lines[level] + pass->thread * pass->plan->pitches[level];
}

// Adds `base` to the level's pixels from `at` up to column `end`. Level 0 goes to dst, and any
// other is doubled into its line.
static void add_stretch(const Pass *pass, int level, AssayPoint at, int end, const int16_t *base) {
    Stretch stretch = {assay_address(&pass->op->src.levels[level], at), base};
    if (level == 0) {
        stretch.dst = assay_address(&pass->op->dst, at);
        in_overlapping_steps(end - at.x, U8_LANES, store_pixels, &stretch);
    } else {
        stretch.dst = line_of(pass, level) + 2 * at.x;
        in_overlapping_steps(end - at.x, S16_LANES, store_doubled, &stretch);
    }
}

static void make_row(Pass *pass, int level, AssayPoint at) {
    const AssayShape shape = pass->op->src.levels[level].shape;
    pass->held[level] = at.y;
    if (level == pass->op->levels - 1) {
        add_stretch(pass, level, at, shape.width, assay_address(&pass->op->residue, at));
        return;
    }
    AssayPoint from = at;
    from.y = (at.y + (at.y >= enlargement_seam(shape.height))) / 2;
    if (pass->held[level + 1] != from.y)
        make_row(pass, level + 1, from);
    const int16_t *doubled = line_of(pass, level + 1);
    const int seam = enlargement_seam(shape.width);
    add_stretch(pass, level, at, seam, doubled);
    at.x = seam;
    if (seam < shape.width)
        add_stretch(pass, level, at, shape.width, doubled + seam + 1);
}

static void make_rows(const AssayCall *call, AssayRange rows) {
    Pass pass = {call->args, call->state, rows.thread};
    for (int row = rows.first; row < rows.end; row++) {
        const AssayPoint at = assay_row_start(pass.op->shape, row);
        if (row == rows.first || at.y == 0)
            memset(pass.held, -1, sizeof pass.held);
        make_row(&pass, 0, at);
    }
}

static void prepare(AssayCall *call) {
    const LaplacianReconstruct *op = call->args;
    Plan *plan = call->state = assay_keep(call, sizeof *plan);
    for (int i = 1; i < op->levels; i++) {
        plan->pitches[i] = assay_round_up(2 * op->src.levels[i].shape.width, U8_LANES);
        plan->lines[i] =
            assay_scratch(call, (size_t)(plan->pitches[i] * call->threads) * sizeof(int16_t));
    }
}

static void run(const AssayCall *call) {
    const LaplacianReconstruct *op = call->args;
    assay_parallel(call, assay_rows(op->shape), make_rows);
}

ASSAY_KERNELS({"LaplacianReconstruct", BACKEND, "default", .prepare = prepare, .run = run,
               .tile = {U8_LANES, 2}})
