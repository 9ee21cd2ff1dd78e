#include "reference/softmax_layer.h"

#include "reference/accuracy.h"

#include <float.h>
#include <math.h>

static double logit(const SoftmaxLayer *op, AssayPoint at) {
    const double stored = assay_get(&op->src, at);
    const double real =
        op->type == ASSAY_QASYMM8 ? (double)op->input_scale * (stored - op->input_offset) : stored;
    return (double)op->beta * real;
}

static void softmax_line(const SoftmaxLayer *op, AssayPoint start) {
    const int length = softmax_length(op);
    double largest = -INFINITY;
    for (int i = 0; i < length; i++)
        largest = fmax(largest, logit(op, along_line(start, op->axis, i)));
    double sum = 0;
    for (int i = 0; i < length; i++)
        sum += exp(logit(op, along_line(start, op->axis, i)) - largest);
    for (int i = 0; i < length; i++) {
        const AssayPoint at = along_line(start, op->axis, i);
        const double share = exp(logit(op, at) - largest) / sum;
        assay_set(&op->dst, at,
                  op->type == ASSAY_QASYMM8 ? fmin(share * SOFTMAX_LEVELS, UINT8_MAX) : share);
    }
}

void softmax_layer_reference(const void *args) {
    const SoftmaxLayer *op = args;
    for (int row = 0; row < assay_rows(op->shape); row++)
        for (AssayPoint at = assay_row_start(op->shape, row); at.x < op->shape.width; at.x++)
            if (starts_line(at, op->axis))
                softmax_line(op, at);
}

// The errors below are relative.

// A kernel may dequantise, or multiply by Beta, before it subtracts the maximum. Each logit then
// carries two roundings of its own size, in the numerator and in the sum.
static double logit_error(const SoftmaxLayer *op) {
    if (op->type == ASSAY_QASYMM8)
        return 2 * ULP * (double)op->beta * (double)op->input_scale * UINT8_MAX;
    return op->beta == 1 ? 0 : 2 * ULP * (double)op->beta * SOFTMAX_ORDINARY;
}

// The terms' errors are averaged by their shares, and that mean of |t| is at most ln(length).
// Additions count in full even on random data, since terms too small to register are all lost the
// same way. An online kernel also multiplies by an exp at each new maximum: about 1 + ln(length)
// times in random order, and at every element of a rising line.
static double sum_error(int length, AssayData data) {
    const double rescalings = data == ASSAY_DATA_ARBITRARY ? length : 1 + log(length);
    return exp_error(log(length)) + assay_sum_bound(ASSAY_DATA_ARBITRARY, length, 1) +
           rescalings * (exp_error(0) + ASSAY_UNIT);
}

// The sum is at least 1, so |ln share| bounds the numerator's argument. A GPU's division is good to
// 2.5 ulps, and it may flush to zero a share that is subnormal, or all but.
double softmax_layer_bound(const void *args, const AssayElement *element) {
    const SoftmaxLayer *op = args;
    const double levels = op->type == ASSAY_QASYMM8 ? SOFTMAX_LEVELS : 1;
    const double share = fmax(element->value / levels, DBL_MIN);
    const double relative = exp_error(log(share)) + logit_error(op) +
                            sum_error(softmax_length(op), element->data) + 3 * ULP;
    return levels * (share * relative + 2 * (double)FLT_MIN);
}
