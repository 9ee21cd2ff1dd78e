#include "reference/l2_normalize_layer.h"

#include "reference/accuracy.h"
#include "reference/lines.h"

#include <assay/layout.h>

// Squares of small integers add up exactly. This many roundings leave room for a kernel that scales
// them first.
enum { WHOLE_SUM_ROUNDINGS = 32 };

typedef struct {
    double norm;
    int terms; // how many are not zero, since adding a zero is exact
} Line;

static Line sum_line(const L2NormalizeLayer *op, AssayPoint start) {
    double squares = 0;
    int terms = 0;
    for (int i = 0; i < line_length(op->shape, op->axis); i++) {
        const double x = assay_get_logical(&op->src, along_line(start, op->axis, i));
        squares += x * x;
        terms += x != 0;
    }
    return (Line){sqrt(squares < (double)op->epsilon ? (double)op->epsilon : squares), terms};
}

void l2_normalize_layer_reference(const void *args) {
    const L2NormalizeLayer *op = args;
    for (int number = 0; number < line_count(op->shape, op->axis); number++) {
        const AssayPoint start = line_start(op->shape, op->axis, number);
        const double norm = sum_line(op, start).norm;
        for (int i = 0; i < line_length(op->shape, op->axis); i++) {
            const AssayPoint at = assay_stored_point(&op->src, along_line(start, op->axis, i));
            assay_set(&op->dst, at, assay_get(&op->src, at) / norm);
        }
    }
}

typedef struct {
    const L2NormalizeLayer *op;
    const AssayResults *results;
} Job;

// The squares are all positive, so their rounding errors may add up, but the root halves the
// relative error. The root, its reciprocal and the product then add their own.
static void put_line(const void *context, int64_t number) {
    const Job *job = context;
    const L2NormalizeLayer *op = job->op;
    const AssayPoint start = line_start(op->shape, op->axis, (int)number);
    const Line line = sum_line(op, start);
    const bool is_whole = job->results->request.data == ASSAY_DATA_INTEGERS && line.norm < 0x1p12;
    const int roundings = is_whole ? assay_min(line.terms, WHOLE_SUM_ROUNDINGS) : line.terms;
    const double relative = assay_sum_bound(ASSAY_DATA_ARBITRARY, roundings, 1) / 2 + ROOT_ERROR +
                            DIVISION_ERROR + ASSAY_UNIT;
    for (int i = 0; i < line_length(op->shape, op->axis); i++) {
        const AssayPoint at = assay_stored_point(&op->src, along_line(start, op->axis, i));
        const double value = assay_get(&op->src, at) / line.norm;
        job->results->put(job->results, at, value, fabs(value) * relative + FLUSH_ERROR);
    }
}

void l2_normalize_layer_all_elements(const void *args, const AssayResults *results) {
    const L2NormalizeLayer *op = args;
    results->share(line_count(op->shape, op->axis), put_line, &(Job){op, results});
}
