#include "reference/gemm_lowp.h"

#include "reference/matrix_products.h"

static double result(const GemmLowp *op, int column, double products) {
    const double sum = products + gemm_lowp_bias(op, column);
    return op->stage == STAGE_NONE ? sum : requantise(&op->requantiser, (int32_t)sum);
}

double gemm_lowp_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const GemmLowp *op = args;
    double sum = 0;
    for (int k = 0; k < op->k; k++)
        sum += (assay_get(&op->a, (AssayPoint){k, at.y}) + op->offset_a) *
               (assay_get(&op->b, (AssayPoint){at.x, k}) + op->offset_b);
    return result(op, at.x, sum);
}

static void read_row(const void *args, Stretch stretch, double *factors) {
    const GemmLowp *op = args;
    read_factors(&op->a, (AssayPoint){stretch.first, stretch.line}, 1, stretch.count, factors);
}

static void read_column(const void *args, Stretch stretch, double *factors) {
    const GemmLowp *op = args;
    read_factors(&op->b, (AssayPoint){stretch.line, stretch.first}, op->b.stride, stretch.count,
                 factors);
}

static void put(const void *args, Cell cell, Products products, const AssayResults *results) {
    results->put(results, (AssayPoint){cell.column, cell.row},
                 result(args, cell.column, products.sum), 0);
}

void gemm_lowp_all_elements(const void *args, const AssayResults *results) {
    const GemmLowp *op = args;
    matrix_products(&(MatrixProducts){.op = op,
                                      .matrices = 1,
                                      .rows = op->m,
                                      .columns = op->n,
                                      .depth = op->k,
                                      .read_row = read_row,
                                      .read_column = read_column,
                                      .put = put,
                                      .results = results});
}
