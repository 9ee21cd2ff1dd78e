#include "reference/l2_normalize_layer.h"

#include "reference/accuracy.h"
#include "reference/lines.h"

#include <assay/layout.h>

static void normalize_line(const L2NormalizeLayer *op, AssayPoint start) {
    const int length = line_length(op->shape, op->axis);
    double squares = 0;
    for (int i = 0; i < length; i++) {
        const double x = assay_get_logical(&op->src, along_line(start, op->axis, i));
        squares += x * x;
    }
    const double norm = sqrt(fmax(squares, (double)op->epsilon));
    for (int i = 0; i < length; i++) {
        const AssayPoint at = assay_stored_point(&op->src, along_line(start, op->axis, i));
        assay_set(&op->dst, at, assay_get(&op->src, at) / norm);
    }
}

void l2_normalize_layer_reference(const void *args) {
    const L2NormalizeLayer *op = args;
    for (int row = 0; row < assay_rows(op->shape); row++)
        for (AssayPoint at = assay_row_start(op->shape, row); at.x < op->shape.width; at.x++)
            if (starts_line(at, op->axis))
                normalize_line(op, at);
}

// Squares have one sign, so their roundings need not cancel; the root halves their error. Then come
// the root, its reciprocal and a product.
double l2_normalize_layer_bound(const void *args, const AssayElement *element) {
    const L2NormalizeLayer *op = args;
    const double sum = assay_sum_bound(ASSAY_DATA_ARBITRARY, line_length(op->shape, op->axis), 1);
    return fabs(element->value) * (sum / 2 + ROOT_ERROR + DIVISION_ERROR + ASSAY_UNIT) +
           FLUSH_ERROR;
}
