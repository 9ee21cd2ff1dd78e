#include "core/base.h"
#include "core/files.h"
#include "tests/unit/suites.h"
#include "worker/bind.h"
#include "worker/call.h"
#include "worker/problem.h"
#include "worker/registry.h"

#include <dlfcn.h>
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

static BoundArg tensor_arg(int tensor) {
    return (BoundArg){.passing = PASS_TENSOR, .tensor = tensor, .cast = -1};
}

static BoundArg size_arg(const char *expression) {
    int cast = 0;
    while (!text_equal(CASTS[cast].name, "size_t"))
        cast++;
    return (BoundArg){.passing = PASS_NUMBERS, .cast = cast, .parts = {expression}};
}

// Binds steps that call the C library's functions, and returns the kernel.
static const Kernel *bind_to_libc(const AssayOperator *op, BoundStep *steps, int count) {
    Binding binding = {.row = {.op = op->name, .backend = "CPU", .variant = "steps"},
                       .steps = steps,
                       .step_count = count};
    Dl_info libc;
    ck_assert(dladdr(dlsym(RTLD_DEFAULT, "gnu_get_libc_version"), &libc));
    size_t size;
    char *contents = read_file(libc.dli_fname, SIZE_MAX, &size);
    const void *bytes = contents;
    Wire request = {0};
    wire_binding(&request, &binding);
    wire_put_text(&request, libc.dli_fname);
    wire_block(&request, &bytes, &size);
    const char *const identity[] = {"CPU", "steps", NULL, NULL};
    Wire query = {0};
    for (int i = 0; i < ASSAY_COUNT(identity); i++)
        wire_put_text(&query, identity[i]);
    request.reading = query.reading = true;
    request.position = query.position = 0;
    ck_assert_pstr_eq(handle_bind(&request, NULL), NULL);
    const Kernel *kernel = registry_read_kernel(&query, op);
    free(contents);
    wire_free(&request);
    wire_free(&query);
    return kernel;
}

START_TEST(a_bound_kernel_runs_its_steps_in_order) {
    Instance instance = make_operator("Bytes", ASSAY_U8);
    BoundStep steps[] = {
        {.entry = "memcpy",
         .args = {tensor_arg(1), tensor_arg(0), size_arg("Length")},
         .arg_count = 3},
        {.entry = "bzero", .args = {tensor_arg(1), size_arg("Length / 4")}, .arg_count = 2},
    };
    const Kernel *kernel = bind_to_libc(instance.op, steps, ASSAY_COUNT(steps));
    uint8_t src[LENGTH] = {1, 2, 3, 4, 5, 6, 7, 8};
    uint8_t dst[LENGTH] = {0};
    const AssayTensor tensors[] = {matrix(ASSAY_U8, LENGTH, 1, src),
                                   matrix(ASSAY_U8, LENGTH, 1, dst)};
    Call *call = call_prepare(kernel, NULL, &instance, tensors, 1, SCRATCH_FOR_ALL);
    call_repeat(call, 1);
    call_free(call);
    ck_assert(!problem_pending());
    const uint8_t expected[LENGTH] = {0, 0, 3, 4, 5, 6, 7, 8};
    ck_assert_mem_eq(dst, expected, LENGTH);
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
      a_bound_kernel_runs_its_steps_in_order, each_task_gets_the_context_and_its_own_share)
