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

// What all elements of a line share. A term is the exponential of a logit less the largest.
typedef struct {
    double largest, sum;
    int ones; // the terms that are exactly 1
    int live; // the terms that matter; the rest sum to less than one rounding
} Line;

static Line sum_line(const SoftmaxLayer *op, AssayPoint start) {
    const int length = softmax_length(op);
    Line line = {.largest = -INFINITY};
    for (int i = 0; i < length; i++)
        line.largest = fmax(line.largest, logit(op, along_line(start, op->axis, i)));
    for (int i = 0; i < length; i++) {
        const double term = exp(logit(op, along_line(start, op->axis, i)) - line.largest);
        line.sum += term;
        line.ones += term == 1;
        line.live += term * length > ASSAY_UNIT;
    }
    return line;
}

static double stored_share(const SoftmaxLayer *op, double share) {
    return op->type == ASSAY_QASYMM8 ? fmin(share * SOFTMAX_LEVELS, UINT8_MAX) : share;
}

void softmax_layer_reference(const void *args) {
    const SoftmaxLayer *op = args;
    for (int number = 0; number < line_count(op->shape, op->axis); number++) {
        const AssayPoint start = line_start(op->shape, op->axis, number);
        const Line line = sum_line(op, start);
        for (int i = 0; i < softmax_length(op); i++) {
            const AssayPoint at = along_line(start, op->axis, i);
            assay_set(&op->dst, at, stored_share(op, exp(logit(op, at) - line.largest) / line.sum));
        }
    }
}

// The errors below are relative.

// A kernel may dequantise, or multiply by Beta and log2(e), before it subtracts the maximum. Each
// logit then has two roundings relative to its own size, in both the numerator and the sum. If that
// error exceeds 1, no digit of the result is known. But with a Beta of 1, a kernel can always
// subtract first.
static double scaling_error(const SoftmaxLayer *op, const Line *line) {
    if (op->type == ASSAY_QASYMM8)
        return 2 * ULP * (double)op->beta * (double)op->input_scale * UINT8_MAX;
    const double error = 2 * ULP * fabs(line->largest);
    return error < 1 || op->beta == 1 ? expm1(fmin(error, 1)) : INFINITY;
}

// The error of the sum is the mean of its terms' errors, weighted by their shares, and that mean of
// |t| is at most ln(live). Additions count in full even on random data, since terms that are too
// small to register are all lost in the same direction. An online softmax also multiplies by an
// exponential at each new maximum: about 1 + ln(live) times in random order, and at every element
// of a rising line.
static double sum_error(const Line *line, AssayData data, double scaling) {
    const double rescalings = data == ASSAY_DATA_ARBITRARY ? line->live : 1 + log(line->live);
    const double any = exp_error(log(line->live)) +
                       assay_sum_bound(ASSAY_DATA_ARBITRARY, line->live + 1, 1) +
                       rescalings * (exp_error(0) + ASSAY_UNIT);
    // If every term is nearly 1, each partial sum is nearly an integer, and rounding moves it
    // little.
    const double of_ones = 3 * exp_error(0) + ULP * (1 + log2(line->live)) + scaling;
    return line->ones == line->live && line->live < 1 / ASSAY_UNIT ? fmin(any, of_ones) : any;
}

typedef struct {
    const SoftmaxLayer *op;
    const AssayResults *results;
} Job;

// The sum is at least 1, so |ln share| bounds the argument of the numerator. Logits that equal the
// maximum get the same scaling error as it, so only the other logits move their shares. A GPU's
// division is good to 2.5 ulps, and may flush to zero a share that is subnormal or nearly so.
static void put_line(const void *context, int64_t number) {
    const Job *job = context;
    const SoftmaxLayer *op = job->op;
    const AssayPoint start = line_start(op->shape, op->axis, (int)number);
    const Line line = sum_line(op, start);
    const double levels = op->type == ASSAY_QASYMM8 ? SOFTMAX_LEVELS : 1;
    const double scaling = scaling_error(op, &line);
    const double of_sum = sum_error(&line, job->results->request.data, scaling);
    for (int i = 0; i < softmax_length(op); i++) {
        const AssayPoint at = along_line(start, op->axis, i);
        const double argument = logit(op, at) - line.largest;
        const double share = exp(argument) / line.sum;
        const double others = argument == 0 ? 1 - line.ones / line.sum : 1;
        const double relative =
            exp_error(log(fmax(share, DBL_MIN))) + scaling * others + of_sum + 3 * ULP;
        const double bound = levels * (share * relative + 2 * (double)FLT_MIN);
        job->results->put(job->results, at, stored_share(op, share),
                          isinf(scaling) ? INFINITY : bound);
    }
}

void softmax_layer_all_elements(const void *args, const AssayResults *results) {
    const SoftmaxLayer *op = args;
    results->share(line_count(op->shape, op->axis), put_line, &(Job){op, results});
}
