// The vertical pass sums five rows of the image into two lines, one for the even columns and one
// for the odd. The border is added to those lines, and the horizontal pass then halves the row
// without a shuffle.
#include "kernels/simd/image/pyramid.h"

#include "kernels/simd/image/gaussian.h"

enum { TAPS = 5, RADIUS = TAPS / 2, TAPS_TOTAL = 16, BLUR_BITS = 8 };

typedef struct {
    const PyramidWork *work;
    PyramidLevel level;
} Job;

// The input rows, the column sums and the outputs for one row of the image.
typedef struct {
    const uint8_t *rows[TAPS];
    int16_t *even, *odd;
    uint8_t *next;
    int16_t *detail, *residue;
} Row;

// Points to the sums of the columns x + step, x + step + 2, and so on. If x is known to be even and
// `step` is constant, the choice of line is made at compile time.
SPECIALISED int16_t *sums_from(const Row *row, ptrdiff_t x, ptrdiff_t step) {
    const ptrdiff_t rest = (x & 1) + step;
    return (rest & 1 ? row->odd : row->even) + (x >> 1) + (rest >> 1);
}

SPECIALISED void sum_down(void *context, ptrdiff_t x, int count) {
    const Row *row = context;
    vu16 pairs[TAPS];
    vu16 seconds[TAPS];
    for (int j = 0; j < TAPS; j++) {
        pairs[j] = (vu16)bytes_load(row->rows[j] + x, count);
        seconds[j] = pairs[j] >> 8;
    }
    const vu16 second = binomial_sum(TAPS, seconds);
    s16_store(sums_from(row, x, 0), (vs16)(binomial_sum(TAPS, pairs) - (second << 8)));
    s16_store(sums_from(row, x, 1), (vs16)second);
}

// The blur at every second column from x + step.
SPECIALISED vs16 blur_from(const Row *row, ptrdiff_t x, ptrdiff_t step) {
    vu16 terms[TAPS];
    for (int i = 0; i < TAPS; i++)
        terms[i] = (vu16)s16_load(sums_from(row, x, step + i - RADIUS));
    return (vs16)(binomial_sum(TAPS, terms) >> BLUR_BITS);
}

SPECIALISED void keep_even(void *context, ptrdiff_t x, int count) {
    const Row *row = context;
    const vu8 kept = u8_from_s16(blur_from(row, 2 * x, 0), blur_from(row, 2 * x, U8_LANES));
    bytes_store(row->next + x, count, restore_order(2, kept));
}

SPECIALISED void subtract_blur(void *context, ptrdiff_t x, int count) {
    const Row *row = context;
    const vu16 pairs = (vu16)bytes_load(row->rows[RADIUS] + x, count);
    const vs16 first = blur_from(row, x, 0);
    const vs16 second = blur_from(row, x, 1);
    s16_store_zipped(row->detail + x, count, (vs16)(pairs & 0xFF) - first,
                     (vs16)(pairs >> 8) - second);
    if (row->residue)
        s16_store_zipped(row->residue + x, count, first, second);
}

SPECIALISED Row sum_row(const Job *job, AssayPoint at, int thread) {
    const PyramidWork *work = job->work;
    const AssayTensor *src = job->level.src;
    const bool is_constant = work->border.mode == BORDER_CONSTANT;
    Row row = {.even = work->sums + 2 * thread * work->pitch + S16_LANES};
    row.odd = row.even + work->pitch;
    const uint8_t *centre = assay_address(src, at);
    for (int j = -RADIUS; j <= RADIUS; j++) {
        const int down = assay_clamp(j, -at.y, src->shape.height - 1 - at.y);
        row.rows[RADIUS + j] =
            is_constant && down != j ? work->border_row : centre + down * src->stride;
    }
    const int last = src->shape.width - 1;
    in_overlapping_steps(last + 1, U8_LANES, sum_down, &row);
    const int constant = TAPS_TOTAL * work->border.value;
    for (int i = 1; i <= RADIUS; i++) {
        *sums_from(&row, 0, -i) = (int16_t)(is_constant ? constant : *sums_from(&row, 0, 0));
        *sums_from(&row, last, i) = (int16_t)(is_constant ? constant : *sums_from(&row, last, 0));
    }
    return row;
}

// The odd columns are the even ones of a row that starts a pixel later.
SPECIALISED void halve_row(const PyramidLevel *level, const Row *row, AssayPoint to) {
    const int phase = pyramid_phase(level->src->shape.width);
    Row shifted = {.even = sums_from(row, phase, 0),
                   .odd = sums_from(row, phase, 1),
                   .next = assay_address(level->next, to)};
    in_overlapping_steps(level->next->shape.width, U8_LANES, keep_even, &shifted);
}

// The range counts rows of the next level.
static void make_gaussian(const void *context, AssayRange rows) {
    const Job *job = context;
    const PyramidLevel *level = &job->level;
    const AssayShape shape = level->src->shape;
    for (int i = rows.first; i < rows.end; i++) {
        const AssayPoint to = assay_row_start(level->next->shape, i);
        AssayPoint at = {0, 2 * to.y + pyramid_phase(shape.height), to.z, to.n};
        const Row row = sum_row(job, at, rows.thread);
        for (at.y = 2 * to.y; level->copy && at.y < assay_min(2 * to.y + 2, shape.height); at.y++)
            memcpy(assay_address(level->copy, at), assay_address(level->src, at),
                   (size_t)shape.width);
        halve_row(level, &row, to);
    }
}

static void make_laplacian(const void *context, AssayRange rows) {
    const Job *job = context;
    const PyramidLevel *level = &job->level;
    const AssayShape shape = level->src->shape;
    for (int i = rows.first; i < rows.end; i++) {
        const AssayPoint at = assay_row_start(shape, i);
        Row row = sum_row(job, at, rows.thread);
        row.detail = assay_address(level->detail, at);
        row.residue = level->residue ? assay_address(level->residue, at) : NULL;
        in_overlapping_steps(shape.width, U8_LANES, subtract_blur, &row);
        if (level->next && at.y % 2 == pyramid_phase(shape.height))
            halve_row(level, &row, (AssayPoint){0, at.y / 2, at.z, at.n});
    }
}

void PER_ISA(pyramid_run)(const AssayCall *call, const PyramidWork *work, PyramidLevel level) {
    assert(level.detail ? !level.copy : level.next && !level.residue);
    assert(level.src->shape.width / 2 + 2 * S16_LANES < work->pitch);
    const Job job = {work, level};
    if (level.detail)
        assay_parallel_with(call, assay_rows(level.src->shape), make_laplacian, &job);
    else
        assay_parallel_with(call, assay_rows(level.next->shape), make_gaussian, &job);
}

PyramidWork PER_ISA(pyramid_prepare)(AssayCall *call, int width, Border border) {
    // A line has a vector of margin at each end, and room for the two vectors that even the
    // narrowest row reads.
    const ptrdiff_t pitch = assay_round_up(width / 2 + 1, U8_LANES) + 2 * S16_LANES;
    uint8_t *border_row = assay_keep(call, (size_t)width);
    memset(border_row, border.value, (size_t)width);
    int16_t *sums = assay_scratch(call, (size_t)(2 * pitch * call->threads) * sizeof *sums);
    return (PyramidWork){border, border_row, sums, pitch};
}

AssayPyramid PER_ISA(pyramid_scratch)(AssayCall *call, AssayShape shape, int levels) {
    assert(levels <= ASSAY_MAX_LEVELS);
    AssayPyramid pyramid = {0};
    for (int i = 1; i < levels; i++) {
        shape = assay_halved(shape);
        AssayShape padded = shape;
        padded.width = assay_round_up(shape.width, U8_LANES);
        pyramid.levels[i] = assay_tensor(ASSAY_U8, padded);
        pyramid.levels[i].shape = shape;
        pyramid.levels[i].data = assay_scratch(call, assay_elements(padded));
    }
    return pyramid;
}
