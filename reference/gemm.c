#include "reference/gemm.h"

#include <float.h>
#include <math.h>

static inline double product(const Gemm *op, AssayPoint at, int k) {
    return assay_get(&op->a, (AssayPoint){k, at.y, 0, at.n}) *
           assay_get(&op->b, (AssayPoint){at.x, k, 0, at.n});
}

static double scaled_c(const Gemm *op, AssayPoint at) {
    return op->beta == 0 ? 0 : (double)op->beta * assay_get(&op->c, at);
}

double gemm_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const Gemm *op = args;
    double sum = 0;
    for (int k = 0; k < op->k; k++)
        sum += product(op, at, k);
    return (double)op->alpha * sum + scaled_c(op, at);
}

// Multiplied by a power of two that makes alpha and beta whole, every partial result on small
// integers is whole too. F32 holds them all if the largest possible one is below 2^24.
static bool is_exact_on_integers(const Gemm *op) {
    double alpha = fabs((double)op->alpha);
    double beta = fabs((double)op->beta);
    while (alpha > floor(alpha) || beta > floor(beta)) {
        alpha *= 2;
        beta *= 2;
    }
    return (alpha * op->k * ASSAY_SMALL_INTEGER + beta) * ASSAY_SMALL_INTEGER < 0x1p24;
}

// The result is a sum of k + 1 products. Wherever a kernel applies alpha, that rounds each of them
// once more, which is as one more term. Each term may also underflow, and be flushed to 0.
double gemm_bound(const void *args, const AssayElement *element) {
    const Gemm *op = args;
    const bool on_integers = element->data == ASSAY_DATA_INTEGERS;
    if (on_integers && is_exact_on_integers(op))
        return 0;
    double products = 0;
    for (int k = 0; k < op->k; k++)
        products += fabs(product(op, element->at, k));
    const double alpha = fabs((double)op->alpha);
    const double terms = op->k + 2.0;
    const double magnitude = alpha * products + fabs(scaled_c(op, element->at));
    const double underflow = terms * fmax(alpha, 1) * (double)FLT_MIN;
    const AssayData data = on_integers ? ASSAY_DATA_ARBITRARY : element->data;
    return assay_sum_bound(data, terms, magnitude) + underflow;
}
