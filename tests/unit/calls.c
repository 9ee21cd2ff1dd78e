#include "core/base.h"
#include "tests/unit/suites.h"
#include "worker/call.h"
#include "worker/registry.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 8 };

// The struct of operators that share their functions, and differ only in `initial_args`.
typedef struct {
    AssayType type;
    int length;
    AssayTensor src, dst;
} Made;

static const char *define_made(void *args) {
    Made *op = args;
    op->src = op->dst = assay_tensor(op->type, (AssayShape){op->length, 1, 1, 1});
    return NULL;
}

static double copy_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    return assay_get(&((const Made *)args)->src, at);
}

static Instance make_operator(const char *name, AssayType type) {
    const AssayOperator op = {
        .name = name,
        .size = sizeof(Made),
        .params = {{.name = "Length", .kind = ASSAY_INT, .offset = offsetof(Made, length)}},
        .tensors = {{.name = "src", .role = ASSAY_INPUT, .offset = offsetof(Made, src)},
                    {.name = "dst", .role = ASSAY_OUTPUT, .offset = offsetof(Made, dst)}},
        .define = define_made,
        .element = copy_element,
        .initial_args = duplicate(&(Made){.type = type}, sizeof(Made)),
    };
    assay_register_operator(ASSAY_ABI_VERSION, duplicate(&op, sizeof op));
    Instance instance;
    ck_assert(instance_define(&instance, registry_operator(name), &(Value){.parts = {LENGTH}}));
    return instance;
}

START_TEST(operators_made_at_run_time_can_share_their_functions) {
    ck_assert_double_eq(make_operator("Bytes", ASSAY_U8).plan.bytes, 2 * LENGTH);
    ck_assert_double_eq(make_operator("Floats", ASSAY_F32).plan.bytes, 8 * LENGTH);
}
END_TEST

static void note_threads(const void *context, AssayRange range) {
    int *const *threads = context;
    for (int i = range.first; i < range.end; i++)
        (*threads)[i] += 1 + range.thread;
}

START_TEST(each_task_gets_the_context_and_its_own_share) {
    int *threads = (int[6]){0};
    assay_parallel_with(&(AssayCall){.threads = 3}, 6, note_threads, &threads);
    const int expected[] = {1, 1, 2, 2, 3, 3};
    ck_assert_mem_eq(threads, expected, sizeof expected);
}
END_TEST

SUITE("calls", operators_made_at_run_time_can_share_their_functions,
      each_task_gets_the_context_and_its_own_share)
