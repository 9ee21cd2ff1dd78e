// One computation gives both the corner test and the strength, for a vector of pixels. Let m be the
// maximum, over all arcs, of the arc's darkest pixel. The centre is then a dark corner at every
// threshold below m - centre. Bright corners swap the minimum and the maximum.
//
// A score is strength - Threshold + 1, or 0 for no corner. Scores are kept for three rows, and only
// for the pixels whose ring lies inside the image.
#include "reference/fast_corners.h"

#include "kernels/common/list.h"
#include "kernels/simd/masks.h"

enum { DIAMETER = 2 * FAST_RADIUS + 1, PAIRS = FAST_RING / 2, KEPT_ROWS = 3 };

static inline vu8 subtract_saturated(vu8 a, vu8 b) {
    return u8_max(a, b) - b;
}

SPECIALISED vu8 min_or_max(bool greater, vu8 a, vu8 b) {
    return greater ? u8_max(a, b) : u8_min(a, b);
}

SPECIALISED vu8 ring_pixels(const uint8_t *centre, ptrdiff_t stride, int i) {
    return u8_load(centre + FAST_RING_Y[i % FAST_RING] * stride + FAST_RING_X[i % FAST_RING]);
}

// With `bright`, the maximum over all arcs of the arc's minimum; otherwise the minimum of the
// maxima. Arcs are taken in pairs that share eight pixels, and differ only in the pixel at one end.
SPECIALISED vu8 best_arc(bool bright, const uint8_t *centre, ptrdiff_t stride) {
    vu8 twos[PAIRS];
    vu8 fours[PAIRS];
#pragma GCC unroll 8
    for (int i = 0; i < PAIRS; i++)
        twos[i] = min_or_max(!bright, ring_pixels(centre, stride, 2 * i + 1),
                             ring_pixels(centre, stride, 2 * i + 2));
#pragma GCC unroll 8
    for (int i = 0; i < PAIRS; i++)
        fours[i] = min_or_max(!bright, twos[i], twos[(i + 1) % PAIRS]);
    vu8 best = u8_splat(bright ? 0 : UINT8_MAX);
#pragma GCC unroll 8
    for (int i = 0; i < PAIRS; i++) {
        const vu8 eight = min_or_max(!bright, fours[i], fours[(i + 2) % PAIRS]);
        const vu8 end = min_or_max(bright, ring_pixels(centre, stride, 2 * i),
                                   ring_pixels(centre, stride, 2 * i + FAST_ARC));
        best = min_or_max(bright, best, min_or_max(!bright, eight, end));
    }
    return best;
}

// A cheap bound on best_arc(). Every arc contains at least one of any two opposite pixels.
SPECIALISED vu8 arc_limit(bool bright, const uint8_t *centre, ptrdiff_t stride) {
    vu8 limit = u8_splat(bright ? UINT8_MAX : 0);
#pragma GCC unroll 4
    for (int i = 0; i < PAIRS; i += 2)
        limit = min_or_max(!bright, limit,
                           min_or_max(bright, ring_pixels(centre, stride, i),
                                      ring_pixels(centre, stride, i + PAIRS)));
    return limit;
}

static void score_vectors(uint8_t *scores, const uint8_t *pixels, ptrdiff_t stride, int count,
                          vu8 threshold) {
    assert(count % U8_LANES == 0);
    for (ptrdiff_t x = 0; x < count; x += U8_LANES) {
        const vu8 centre = u8_load(pixels + x);
        const vu8 above = ~subtract_saturated(~centre, threshold);
        const vu8 below = subtract_saturated(centre, threshold);
        vu8 score = {0};
        if (mask_any((vu8)(arc_limit(true, pixels + x, stride) > above) |
                     (vu8)(arc_limit(false, pixels + x, stride) < below)))
            score = subtract_saturated(best_arc(true, pixels + x, stride), above) |
                    subtract_saturated(below, best_arc(false, pixels + x, stride));
        u8_store(scores + x, score);
    }
}

static int scored_width(const FastCorners *op) {
    return op->shape.width - 2 * FAST_RADIUS;
}

static void score_row(const FastCorners *op, int y, uint8_t *scores) {
    const uint8_t *pixels = assay_address(&op->src, (AssayPoint){FAST_RADIUS, y});
    const ptrdiff_t stride = op->src.stride;
    const vu8 threshold = u8_splat((uint8_t)op->threshold);
    const int count = scored_width(op);
    if (count < U8_LANES) {
        uint8_t patch[DIAMETER * 2 * U8_LANES] = {0};
        for (int j = 0; j < DIAMETER; j++)
            memcpy(patch + j * 2 * U8_LANES, assay_row(&op->src, y + j - FAST_RADIUS),
                   (size_t)op->shape.width);
        score_vectors(scores, patch + FAST_RADIUS * 2 * U8_LANES + FAST_RADIUS, 2 * U8_LANES,
                      U8_LANES, threshold);
        return;
    }
    score_vectors(scores, pixels, stride, count - count % U8_LANES, threshold);
    if (count % U8_LANES != 0)
        score_vectors(scores + count - U8_LANES, pixels + count - U8_LANES, stride, U8_LANES,
                      threshold);
}

static inline vu8 greatest_of_three(const uint8_t *middle) {
    return u8_max(u8_max(u8_load(middle - 1), u8_load(middle)), u8_load(middle + 1));
}

static void list_row(const FastCorners *op, int y, uint8_t *const scores[KEPT_ROWS],
                     ListWriter *writer) {
    const int end = scored_width(op) - op->suppress;
    for (int x = op->suppress; x < end; x += U8_LANES) {
        const uint8_t *level = scores[1] + x;
        const vu8 score = u8_load(level);
        vu8 kept = (vu8)(score != 0);
        if (!mask_any(kept))
            continue;
        if (op->suppress)
            kept = (vu8)(score >= u8_max(greatest_of_three(scores[0] + x), u8_load(level - 1))) &
                   (vu8)(score > u8_max(greatest_of_three(scores[2] + x), u8_load(level + 1)));
        for (uint64_t bits = mask_bits(1, kept) & low_bits(end - x); bits;) {
            const int i = take_lowest_bit(&bits);
            const Corner corner = {(float)(x + i + FAST_RADIUS), (float)y,
                                   (float)(level[i] + op->threshold - 1)};
            list_add(writer, &corner, sizeof corner);
        }
    }
}

static size_t row_bytes(const FastCorners *op) {
    return (size_t)assay_round_up(op->shape.width + U8_LANES, U8_LANES);
}

// The range counts rows from the first that can hold a corner.
static void find_corners(const AssayCall *call, AssayRange rows) {
    const FastCorners *op = call->args;
    uint8_t *own = (uint8_t *)call->state + (size_t)rows.thread * KEPT_ROWS * row_bytes(op);
    uint8_t *scores[KEPT_ROWS] = {own, own + row_bytes(op), own + 2 * row_bytes(op)};
    ListWriter writer = list_writer(&op->corners, &op->count);
    const int rim = fast_corners_rim(op);
    const int lead = op->suppress;
    for (int row = rows.first - 2 * lead; row < rows.end; row++) {
        uint8_t *oldest = scores[0];
        scores[0] = scores[1];
        scores[1] = scores[2];
        scores[2] = oldest;
        score_row(op, rim + row + lead, scores[1 + lead]);
        if (row >= rows.first)
            list_row(op, rim + row, scores, &writer);
    }
    list_flush(&writer);
}

static void prepare(AssayCall *call) {
    call->state = assay_scratch(call, (size_t)call->threads * KEPT_ROWS * row_bytes(call->args));
}

static void run(const AssayCall *call) {
    const FastCorners *op = call->args;
    const int rim = fast_corners_rim(op);
    list_clear(&op->count);
    if (assay_min(op->shape.width, op->shape.height) > 2 * rim)
        assay_parallel(call, op->shape.height - 2 * rim, find_corners);
}

ASSAY_KERNELS({"FastCorners", BACKEND, "default", .prepare = prepare, .run = run,
               .tile = {U8_LANES + 2 * FAST_RADIUS, 2 * FAST_RADIUS + 2}})
