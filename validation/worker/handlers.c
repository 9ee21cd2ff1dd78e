#include "validation/worker/handlers.h"

#include "core/base.h"
#include "core/tensor.h"
#include "validation/worker/check.h"
#include "validation/worker/checked_run.h"
#include "validation/worker/list_compare.h"
#include "validation/worker/own_operator.h"
#include "validation/worker/self_check.h"
#include "worker/problem.h"
#include "worker/registry.h"

#include <stdlib.h>

static char *handle_check(Wire *request, Wire *reply) {
    TestCase *test_case = test_case_current();
    const Kernel *kernel = registry_try_kernel(request, test_case->instance.op);
    const int threads = wire_get_int(request);
    const Depth depth = wire_get_int(request);
    const int part = wire_get_int(request);
    // Workers of one build may differ in their kernels, as for each length of SVE's vectors.
    Verdict verdict = kernel
                          ? check_kernel(test_case, kernel, threads, depth, part)
                          : (Verdict){STATUS_SKIPPED, text_copy("the worker has no such kernel")};
    wire_verdict(reply, &verdict);
    verdict_free(&verdict);
    return NULL;
}

static char *handle_self_check(Wire *request, Wire *reply) {
    (void)request;
    Damages damages = self_check(test_case_current());
    WIRE(reply, damages);
    return NULL;
}

// What has no defined value is written as zero, not as poison.
static void put_output(Wire *reply, const AssayTensor *output) {
    AssayTensor dense = *output;
    tensor_make_dense(&dense);
    dense.data = allocate(assay_bytes(&dense), 1);
    const AssayPad rim = output->rim;
    AssayTensor inner[] = {dense, *output};
    for (int i = 0; i < ASSAY_COUNT(inner); i++) {
        inner[i].shape.width -= rim.left + rim.right;
        inner[i].shape.height -= rim.top + rim.bottom;
    }
    if (inner[0].shape.width > 0 && inner[0].shape.height > 0) {
        for (int i = 0; i < ASSAY_COUNT(inner); i++)
            inner[i].data = assay_address(&inner[i], (AssayPoint){rim.left, rim.top});
        tensor_copy(&inner[0], &inner[1]);
    }
    wire_tensor(reply, &dense);
    free(dense.data);
}

// Sorted, so that every kernel gives the same file, and cut to its count.
static void put_list(Wire *reply, const AssayTensor *rows, const AssayTensor *counter, int keys) {
    AssayTensor sorted = *rows;
    sorted.shape.height = list_rows_held(rows, counter);
    const AssayTensor held = sorted;
    tensor_make_dense(&sorted);
    sorted.data = allocate(assay_bytes(&sorted) + 1, 1);
    tensor_copy(&sorted, &held);
    list_sort(&sorted, keys);
    wire_tensor(reply, &sorted);
    free(sorted.data);
}

static char *handle_apply(Wire *request, Wire *reply) {
    const TestCase *test_case = test_case_current();
    const Instance *instance = &test_case->instance;
    const Kernel *kernel = registry_read_kernel(request, instance->op);
    DataSet *set = test_case_make_inputs(test_case, FILL_RANDOM);
    Testbed *testbed =
        testbed_create(kernel, instance, (Setting){.threads = wire_get_int(request)});
    testbed_load(testbed, set, (Poisons){0});
    const Outcome outcome = testbed_run(testbed, set);
    Verdict verdict = {outcome.status, outcome.message, notes_take()};
    wire_verdict(reply, &verdict);
    for (int i = 0; i < instance->tensor_count && outcome.status == STATUS_PASSED; i++)
        if (instance_has_list(instance, i))
            put_list(reply, &testbed->tensors[i], &testbed->tensors[instance_counter(instance, i)],
                     instance->op->tensors[i].keys);
        else if (instance_has(instance, i, ASSAY_OUTPUT))
            put_output(reply, &testbed->tensors[i]);
    verdict_free(&verdict);
    testbed_free(testbed);
    data_set_free(set);
    return NULL;
}

// Runs the kernel with only one tensor against the device's unmapped memory, or with none.
static char *handle_guard(Wire *request, Wire *reply) {
    TestCase *test_case = test_case_current();
    const Kernel *kernel = registry_read_kernel(request, test_case->instance.op);
    Setting setting = {.threads = wire_get_int(request)};
    setting.layout.kind = wire_get_int(request) ? LAYOUT_AT_END : LAYOUT_AT_START;
    const int index = wire_get_int(request);
    wire_expect(request, index < test_case->instance.tensor_count);
    setting.layout.spared = index < 0 ? ~0U : ~(1U << index);
    const DataSet *set = test_case_inputs(test_case, FILL_RANDOM);
    Testbed *testbed = testbed_create(kernel, &test_case->instance, setting);
    testbed_load(testbed, set, (Poisons){0});
    const Outcome outcome = testbed_run(testbed, set);
    wire_put_int(reply, (int)outcome.status);
    free(outcome.message);
    free(notes_take());
    testbed_free(testbed);
    return NULL;
}

const Handler VALIDATION_HANDLERS[] = {
    {REQUEST_DEFINE, handle_define},
    {REQUEST_DEFINE_FUNCTION, handle_define_function},
    {REQUEST_SELECT, handle_select},
    {REQUEST_RELEASE, handle_release},
    {REQUEST_CHECK, handle_check},
    {REQUEST_EXPORT, handle_export},
    {REQUEST_IMPORT, handle_import},
    {REQUEST_SELF_CHECK, handle_self_check},
    {REQUEST_APPLY, handle_apply},
    {REQUEST_GUARD, handle_guard},
    {0},
};
