#include "reference/sobel.h"

#include "kernels/simd/image/gradients.h"
#include "kernels/simd/image/sobel_rows.h"

static inline vs16 weighted_pair(const uint8_t *a, const uint8_t *b, int8_t weight, int half) {
    return s16_weighted_sum(u8_load(a), weight, u8_load(b), weight, half);
}

static void sobel_3x3(const FilterRow *row) {
    gradients_3x3(*row, 1, 2);
}

// The larger masks are applied separably, with the vertical pass first. Its sums reach 64 * 255, so
// two of them can still be added or subtracted in 16 bits.
typedef struct {
    _Alignas(VECTOR_BYTES) int16_t smoothed[U8_LANES + FILTER_STRIP + U8_LANES];
    _Alignas(VECTOR_BYTES) int16_t derived[U8_LANES + FILTER_STRIP + U8_LANES];
} Columns;

typedef struct {
    vs16 smoothed, derived;
} ColumnSums;

// From the centre outwards.
static const int8_t SMOOTHING_5[] = {6, 4, 1};
static const int8_t SMOOTHING_7[] = {20, 15, 6, 1};
static const int8_t DERIVATIVE_5[] = {0, 2, 1};
static const int8_t DERIVATIVE_7[] = {0, 5, 4, 1};

SPECIALISED ColumnSums sum_column(int size, const FilterRow *row, ptrdiff_t x, int half) {
    const int radius = size / 2;
    const int8_t *smoothing = size == 5 ? SMOOTHING_5 : SMOOTHING_7;
    const int8_t *derivative = size == 5 ? DERIVATIVE_5 : DERIVATIVE_7;
    ColumnSums sums = {s16_from_u8(u8_load(row->src[radius] + x), half) * smoothing[0]};
    for (int j = 1; j <= radius; j++) {
        const uint8_t *above = row->src[radius - j] + x;
        const uint8_t *below = row->src[radius + j] + x;
        sums.smoothed += weighted_pair(above, below, smoothing[j], half);
        sums.derived += weighted_step(above, below, derivative[j], half);
    }
    return sums;
}

// Covers one more vector at each end of the row, which keeps the loads aligned.
SPECIALISED void sum_columns(int size, FilterRow row, Columns *columns) {
    assert(row.count % U8_LANES == 0 && row.count <= FILTER_STRIP);
    for (ptrdiff_t x = -U8_LANES; x <= row.count; x += U8_LANES) {
        const ColumnSums low = sum_column(size, &row, x, 0);
        const ColumnSums high = sum_column(size, &row, x, 1);
        s16_store_halves(columns->smoothed + U8_LANES + x, low.smoothed, high.smoothed);
        s16_store_halves(columns->derived + U8_LANES + x, low.derived, high.derived);
    }
}

static inline vs16 sum_at(const int16_t *centre, int distance) {
    return s16_load(centre + distance) + s16_load(centre - distance);
}

static inline vs16 difference_at(const int16_t *centre, int distance) {
    return s16_load(centre + distance) - s16_load(centre - distance);
}

static void sobel_5x5(const FilterRow *row) {
    Columns columns;
    sum_columns(5, *row, &columns);
    int16_t *dx = row->dst[0];
    int16_t *dy = row->dst[1];
    for (ptrdiff_t x = 0, count = row->count; x < count; x += S16_LANES) {
        const int16_t *smoothed = columns.smoothed + U8_LANES + x;
        const int16_t *derived = columns.derived + U8_LANES + x;
        s16_store(dx + x, difference_at(smoothed, 2) + 2 * difference_at(smoothed, 1));
        s16_store(dy + x, sum_at(derived, 2) + 4 * sum_at(derived, 1) + 6 * s16_load(derived));
    }
}

// Stores a + weight * b.
static inline void store_wide_sum(int32_t *to, vs16 a, int16_t weight, vs16 b) {
    s32_store_halves(to, s32_weighted_sum(a, 1, b, weight, 0),
                     s32_weighted_sum(a, 1, b, weight, 1));
}

// Each mask is split into two whose sums fit in 16 bits. The derived columns reach only 10 * 255,
// so their weights may add up to 12. From the outside in:
//     1 4 5     = (1 0 1)   + 4 * (0 1 1)
//     1 6 15 20 = (1 1 0 0) + 5 * (0 1 3 4)
static void sobel_7x7(const FilterRow *row) {
    Columns columns;
    sum_columns(7, *row, &columns);
    int32_t *dx = row->dst[0];
    int32_t *dy = row->dst[1];
    for (ptrdiff_t x = 0, count = row->count; x < count; x += S16_LANES) {
        const int16_t *smoothed = columns.smoothed + U8_LANES + x;
        const int16_t *derived = columns.derived + U8_LANES + x;
        const vs16 nearest = difference_at(smoothed, 1);
        store_wide_sum(dx + x, difference_at(smoothed, 3) + nearest, 4,
                       difference_at(smoothed, 2) + nearest);
        store_wide_sum(dy + x, sum_at(derived, 3) + sum_at(derived, 2), 5,
                       sum_at(derived, 2) + 3 * sum_at(derived, 1) + 4 * s16_load(derived));
    }
}

FilterFunction *PER_ISA(sobel_filter)(int size) {
    assert(size == 3 || size == 5 || size == 7);
    return size == 3 ? sobel_3x3 : size == 5 ? sobel_5x5 : sobel_7x7;
}

static void run(const AssayCall *call) {
    const Sobel *op = call->args;
    const Filter filter = {.src = &op->src,
                           .dst = {&op->dx, &op->dy},
                           .mask = {op->size, op->size},
                           .border = op->border,
                           .apply = PER_ISA(sobel_filter)(op->size)};
    PER_ISA(filter_run)(call, &filter);
}

ASSAY_KERNELS({"Sobel", BACKEND, "default", .run = run, FILTER_SIZES})
