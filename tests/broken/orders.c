// Sound kernels that sum in the order that ORDER names, with fused multiply-adds if FUSED is 1.
// Build with -ffp-contract=off, so that the compiler fuses nothing itself.
#include "reference/gemm.h"
#include "reference/softmax_layer.h"

#include <assay/assay.h>

#include <math.h>

#ifndef ORDER
#define ORDER forward
#define FUSED 0
#endif

enum { BLOCK = 64, LANES = 8 };

// The products of a[i] and b[i * step].
typedef struct {
    const float *a, *b;
    ptrdiff_t step;
} Terms;

static float multiply_add(float a, float b, float addend) {
    return FUSED ? fmaf(a, b, addend) : a * b + addend;
}

static float add_term(Terms terms, int i, float sum) {
    return multiply_add(terms.a[i], terms.b[i * terms.step], sum);
}

float forward(Terms terms, int first, int end) {
    float sum = 0;
    for (int i = first; i < end; i++)
        sum = add_term(terms, i, sum);
    return sum;
}

float reverse(Terms terms, int first, int end) {
    float sum = 0;
    for (int i = end - 1; i >= first; i--)
        sum = add_term(terms, i, sum);
    return sum;
}

float pairwise(Terms terms, int first, int end) {
    const int middle = (first + end) / 2;
    if (end - first <= 2)
        return forward(terms, first, end);
    return pairwise(terms, first, middle) + pairwise(terms, middle, end);
}

float blocked(Terms terms, int first, int end) {
    float sum = 0;
    for (int i = first; i < end; i += BLOCK)
        sum += forward(terms, i, assay_min(i + BLOCK, end));
    return sum;
}

float lanes(Terms terms, int first, int end) {
    float sums[LANES] = {0};
    for (int i = first; i < end; i++)
        sums[i % LANES] = add_term(terms, i, sums[i % LANES]);
    for (int half = LANES / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++)
            sums[i] += sums[i + half];
    return sums[0];
}

static void gemm(const AssayCall *call) {
    const Gemm *op = call->args;
    for (int y = 0; y < op->m; y++) {
        const float *c = assay_row(&op->c, y);
        float *dst = assay_row(&op->dst, y);
        for (int x = 0; x < op->n; x++) {
            const Terms terms = {assay_row(&op->a, y), (const float *)op->b.data + x, op->b.stride};
            dst[x] = multiply_add(op->alpha, ORDER(terms, 0, op->k),
                                  op->beta == 0 ? 0 : op->beta * c[x]);
        }
    }
}

static void softmax(const AssayCall *call) {
    const SoftmaxLayer *op = call->args;
    const int width = op->shape.width;
    for (int row = 0; row < assay_rows(op->shape); row++) {
        const float *src = assay_row(&op->src, row);
        float *dst = assay_row(&op->dst, row);
        float largest = -INFINITY;
        for (int x = 0; x < width; x++)
            largest = fmaxf(largest, src[x]);
        for (int x = 0; x < width; x++)
            dst[x] = expf(op->beta * (src[x] - largest));
        const float sum = ORDER((Terms){dst, &(const float){1}, 0}, 0, width);
        // The terms are not products, so here the two builds differ in how they divide.
        for (int x = 0; x < width; x++)
            dst[x] = FUSED ? dst[x] * (1 / sum) : dst[x] / sum;
    }
}

#define QUOTE(word) #word
#define VARIANT(order, fused) QUOTE(order) "-fused" QUOTE(fused)

ASSAY_KERNELS({"GEMM", "CPU", VARIANT(ORDER, FUSED), .run = gemm,
               .supports = "DataType == F32 and Batches == 1"},
              {"SoftmaxLayer", "CPU", VARIANT(ORDER, FUSED), .run = softmax,
               .supports = "DataType == F32 and Axis == 0"})
