// An operator that squares its input, with a fault in its fixture for --self-check to find.
#include <assay/assay.h>

#include "bugs.h"

typedef struct {
    AssayShape shape;
    AssayTensor src, dst;
} Square;

static const char *define(void *args) {
    Square *op = args;
    op->src = op->dst = assay_tensor(ASSAY_F32, op->shape);
    return NULL;
}

static double element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const double x = assay_get(&((const Square *)args)->src, at);
    return BUG == ALL_ZERO ? 0 : x * x;
}

static double bound(const void *args, const AssayElement *result) {
    (void)args;
    return result->value * (BUG == LOOSE_BOUND ? 0.01 : ASSAY_UNIT) + (BUG == HUGE_BOUND ? 20 : 0);
}

static void run(const AssayCall *call) {
    const Square *op = call->args;
    for (int row = 0; row < assay_rows(op->shape); row++)
        for (AssayPoint at = assay_row_start(op->shape, row); at.x < op->shape.width; at.x++)
            assay_set(&op->dst, at, assay_get(&op->src, at) * assay_get(&op->src, at));
}

static const AssayOperator FIXTURE = {
    .name = "Square",
    .meaning = "The square of each element.",
    .size = sizeof(Square),
    .params = {{.name = "Shape", .kind = ASSAY_SHAPE, .offset = offsetof(Square, shape)}},
    .tensors = {{.name = "src", .role = ASSAY_INPUT, .offset = offsetof(Square, src)},
                {.name = "dst", .role = ASSAY_OUTPUT, .offset = offsetof(Square, dst)}},
    .define = define,
    .element = element,
    .bound = bound,
};

ASSAY_REGISTER_OPERATOR(FIXTURE)
ASSAY_KERNELS({"Square", "CPU", "default", .run = run})
