#include "reference/pooling_layer.h"

#include "reference/accuracy.h"

typedef struct {
    BoxTotals totals;
    double divisor;
} Pooled;

static Pooled pool_at(const PoolingLayer *op, AssayPoint stored) {
    const AssayPoint at = assay_logical_point(&op->dst, stored);
    const PoolSide columns = pool_columns(op, at.x);
    const PoolSide rows = pool_rows(op, at.y);
    return (Pooled){box_totals(&op->src, (Box){columns.pixels, rows.pixels}, at.z, at.n),
                    (double)columns.divisor * rows.divisor};
}

double pooling_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const PoolingLayer *op = args;
    const Pooled pooled = pool_at(op, at);
    if (op->pool == POOL_L2)
        return sqrt(pooled.totals.squares / pooled.divisor);
    return op->dst.zero_point +
           (op->pool == POOL_MAX ? pooled.totals.largest : pooled.totals.sum / pooled.divisor);
}

// A kernel may multiply by a reciprocal for each axis.
static const double MEAN_ERROR = 2 * (DIVISION_ERROR + ASSAY_UNIT);

// A kernel may also scale each term before it adds it, and then even whole numbers are rounded. Of
// those, a wrong one changes the sum by at least 1, which must still show.
static double sum_bound(AssayData data, BoxTotals totals) {
    static const double WITHIN_A_WHOLE = 0.25;
    const double plain = assay_sum_bound(data, totals.terms, totals.magnitude);
    const double scaled_first =
        assay_sum_bound(ASSAY_DATA_ARBITRARY, totals.terms, totals.magnitude);
    return data == ASSAY_DATA_INTEGERS ? fmax(plain, fmin(scaled_first, WITHIN_A_WHOLE)) : plain;
}

// For L2, the squares are all positive, so their rounding errors may add up, but the root halves
// the relative error. A quantised kernel may sum the stored bytes, and subtract the zero points
// afterwards.
double pooling_layer_bound(const void *args, const AssayElement *element) {
    const PoolingLayer *op = args;
    if (op->pool == POOL_MAX)
        return 0;
    const Pooled pooled = pool_at(op, element->at);
    const int count = pooled.totals.terms;
    if (op->pool == POOL_L2)
        return element->value *
               ((assay_sum_bound(ASSAY_DATA_ARBITRARY, count, 1) + MEAN_ERROR) / 2 + ROOT_ERROR);
    if (is_quantised(op->type))
        return UINT8_MAX * (MEAN_ERROR + 2 * ULP);
    return sum_bound(element->data, pooled.totals) / pooled.divisor +
           MEAN_ERROR * fabs(element->value);
}
