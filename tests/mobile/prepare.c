// Prepares kernels as a worker does, for a driver that compiles shaders and runs nothing.
// It prints the name of the device. Then it reads names of tests, and prints how each fared.
#include "core/base.h"
#include "core/expression.h"
#include "validation/worker/testbed.h"
#include "worker/device/devices.h"
#include "worker/problem.h"
#include "worker/registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void define_case(Instance *instance, const AssayOperator *op, char *params) {
    Value values[ASSAY_MAX_PARAMS] = {0};
    for (char *text; (text = strsep(&params, ":"));) {
        const int index = operator_find_param(op, strsep(&text, "="));
        if (index < 0 || !text || value_parse(&op->params[index], text, &values[index]))
            die("a parameter of %s cannot be read", op->name);
    }
    if (!instance_define(instance, op, values))
        die("%s: %s", op->name, instance->plan.refusal);
}

// Rows may share a name, and then their `supports` tells them apart.
static const Kernel *find_kernel(const Instance *instance, const char *backend,
                                 const char *variant) {
    const Scope scope = {instance->op, instance->values, instance->plan.tensors};
    for (int i = 0; i < registry_kernel_count(); i++) {
        const AssayKernel *row = &registry_kernel(i)->row;
        if (!text_equal(row->op, instance->op->name) || !text_equal(row->backend, backend) ||
            !text_equal(row->variant, variant))
            continue;
        Number holds = {1};
        if (row->supports)
            free(expression_evaluate(row->supports, &scope, &holds));
        if (holds.value != 0)
            return registry_kernel(i);
    }
    die("%s/%s/%s has no row for a case", backend, instance->op->name, variant);
}

// A driver may leave the last part of a build to the first launch. Steps on the host are left out,
// since they would read results that nothing has made.
static void launch(const Call *call) {
    for (int i = 0; i < call->step_count; i++)
        if (call->steps[i].launch)
            call->device->calls->enqueue(call->steps[i].launch, false);
    call->device->calls->finish();
}

static void prepare(const char *name, const Kernel *kernel, const Instance *instance,
                    LayoutKind layout) {
    Testbed *testbed = testbed_create(kernel, instance, (Setting){{layout}, .threads = 1});
    if (!problem_pending())
        testbed_prepare(testbed);
    const bool has_built = testbed->phases.build > 0;
    if (has_built && !problem_pending())
        launch(testbed->call);
    testbed_free(testbed);
    free(notes_take());
    char *message = NULL;
    const Status status = problem_take(&message);
    for (char *at = message; at && (at = strchr(at, '\n'));)
        *at = ' ';
    if (status != STATUS_PASSED)
        printf("%s\t%s\t%s\n", status == STATUS_SKIPPED ? "skipped" : "failed", name, message);
    else
        printf("%s\t%s\t\n", has_built ? "built" : "prepared", name);
    free(message);
}

static void prepare_test(const char *name) {
    char *copy = text_copy(name);
    char *rest = copy;
    const char *backend = strsep(&rest, "/");
    const AssayOperator *op = registry_operator(strsep(&rest, "/"));
    const char *variant = strsep(&rest, "/");
    strsep(&rest, "@");
    if (!op || !rest)
        die("%s is not the name of a test", name);
    Instance instance;
    define_case(&instance, op, rest);
    const Kernel *kernel = find_kernel(&instance, backend, variant);
    // Plans choose other builds for tensors that are not aligned.
    prepare(name, kernel, &instance, LAYOUT_DENSE);
    prepare(name, kernel, &instance, LAYOUT_OFFSET);
    free(copy);
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    const char *absence;
    const Device *device = device_get(argc > 1 ? argv[1] : "GLES", &absence);
    if (!device)
        die("%s", absence);
    printf("%s\n", device->name);
    for (char line[PARAMS_TEXT_SIZE]; fgets(line, sizeof line, stdin);)
        prepare_test(text_trim(line));
    return EXIT_SUCCESS;
}
